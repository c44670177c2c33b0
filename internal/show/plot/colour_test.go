package plot

import (
	"slices"
	"testing"
)

func TestNeighboursGetUnlikeColours(t *testing.T) {
	for _, side := range []int{5, 40} {
		k := side * side
		colours, x, y := slices.Repeat([]int{Unset}, k), make([]float64, k), make([]float64, k)
		for c := range k {
			x[c], y[c] = float64(c%side), float64(c/side)
		}
		ChooseColours(colours, x, y)
		for c := range k - side {
			if a, b := Colour(colours[c]), Colour(colours[c+side]); likeness(a, b) > 0.15 {
				t.Errorf("of %d clusters, two neighbours have %v and %v", k, a, b)
			}
		}
		if slices.Sort(colours); len(slices.Compact(colours)) != min(k, len(palette)) {
			t.Errorf("%d clusters leave colours unused", k)
		}
	}
}
