// Package scene paints pictures whose right segmentation is known, for tests and the manual.
package scene
