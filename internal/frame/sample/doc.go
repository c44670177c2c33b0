// Package sample picks the bounded set of rows that a model is learned from,
// and reads them as a source of their own.
package sample
