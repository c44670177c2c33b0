// Package assign is the last pass of a fit, and all of prediction. A [Mapper]
// writes each row as a mix of anchors, which is P, and a [Table] turns that
// mix into a label and an embedding. A row's result depends on that row alone.
package assign
