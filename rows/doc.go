// Package rows defines the source of row blocks that a fit reads, and the
// sources over memory. A source can be read any number of times and in any
// order, so data larger than memory needs only a [Source] over its file.
package rows
