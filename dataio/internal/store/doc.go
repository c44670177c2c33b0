// Package store holds bytes for random access within a bound on resident
// memory: input files in place, and parsed data in memory or a temporary file.
package store
