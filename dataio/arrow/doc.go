// Package arrow adds Arrow's files and streams, and so Feather, to dataio. Set the Arrow field of its options to [Format]{}.
package arrow
