// Package method turns rows into a [Problem] for the cutter, with one file for
// each method. A problem also knows how to carry the clusters of its nodes to rows.
package method
