// Package frame maps rows to the float32 points that distances are taken between.
//
// [Place] learns the frame of a sample. Dense rows are recoded (categories, places, huge
// gaps), scaled, centred and brought near unit size, and for the default method projected
// on the directions that matter. Sparse rows are scaled by their nonzeros alone.
package frame
