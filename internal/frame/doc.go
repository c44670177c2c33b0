// Package frame maps rows to the float32 points that distances are taken
// between: scaled, centred, near unit size whatever their units, and, when
// wide, projected on their principal components.
package frame
