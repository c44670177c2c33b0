// Package voices makes speech-like sound for tests and benchmarks, and scores separated voices.
package voices
