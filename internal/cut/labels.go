package cut

import "slices"

// Renumber numbers the clusters from 0 in the order of their first members, and counts them. Negative labels stay.
func Renumber(labels []int32) (k int) {
	if len(labels) == 0 {
		return 0
	}
	number := slices.Repeat([]int32{-1}, int(slices.Max(labels))+1)
	for i, label := range labels {
		if label < 0 {
			continue
		}
		if number[label] < 0 {
			number[label] = int32(k)
			k++
		}
		labels[i] = number[label]
	}
	return k
}
