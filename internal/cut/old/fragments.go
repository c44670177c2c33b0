package cut

import "slices"

// FragmentLimit returns the size below which a detached group is a fragment:
// fewer than max(10, n/10,000) members, and under a tenth of the largest group.
func FragmentLimit(sizes []float64) float64 {
	var n float64
	for _, size := range sizes {
		n += size
	}
	return min(max(10, n/10_000), slices.Max(sizes)/10)
}

// Fragments marks the detached groups that are too small to be given a cluster.
func Fragments(sizes []float64) []bool {
	limit := FragmentLimit(sizes)
	fragment := make([]bool, len(sizes))
	for group, size := range sizes {
		fragment[group] = size < limit
	}
	return fragment
}
