// Package affinity is the Gaussian affinity between all of a set of points,
// normalised as Ng, Jordan and Weiss do: its width, its matrix, and its top
// eigenvectors, found exactly or by power iteration.
package affinity
