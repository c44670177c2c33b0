package simd

import (
	"math/rand/v2"
	"testing"
)

func TestFirstAbove(t *testing.T) {
	eachLevel(t, func(t *testing.T, level Level, rng *rand.Rand) {
		for n := range 100 {
			values := constant(t, n, float32(0))
			for i := range values {
				values[i] = []float32{-1, 2, notANumber, -infinity}[rng.IntN(4)]
			}
			for want := n; want >= 0; want-- {
				if want < n {
					values[want] = 2.5
				}
				if got := level.FirstAbove(values, 2); got != want {
					t.Fatalf("the first of %d values above the floor is number %d, want %d", n, got, want)
				}
			}
		}
	})
}
