// Package cut is the one cutter. It turns a [Problem], which any input becomes, into clusters.
package cut
