package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// awkward has sizes on both sides of every vector width and unrolling.
var awkward = []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 131}

var infinity, notANumber = float32(math.Inf(1)), float32(math.NaN())

func eachLevel(t *testing.T, test func(t *testing.T, level Level, rng *rand.Rand)) {
	for _, level := range Available() {
		t.Run(level.String(), func(t *testing.T) { test(t, level, rand.New(rand.NewPCG(1, 2))) })
	}
}

// guarded returns a misaligned copy of values between two guards. A guard that
// is read spoils the result, as NaN or as a wild row number, and one that is
// written fails the test.
func guarded[T float32 | float64 | int32](t testing.TB, values []T) []T {
	const margin = 67
	guard := T(math.MinInt32)
	if T(1)/2 != 0 {
		guard = T(notANumber)
	}
	fence := slices.Repeat([]T{guard}, margin)
	all := slices.Concat(fence, values, fence)
	end := margin + len(values)
	t.Cleanup(func() {
		for _, x := range slices.Concat(all[:margin], all[end:]) {
			if x != guard && !math.IsNaN(float64(x)) {
				t.Errorf("a guard of a buffer of %d became %v", len(values), x)
				return
			}
		}
	})
	return all[margin:end:end]
}

func fill[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func normal[T float32 | float64](t testing.TB, rng *rand.Rand, n int) []T {
	return guarded(t, fill(n, func() T { return T(rng.NormFloat64()) }))
}

func rowNumbers(t testing.TB, rng *rand.Rand, n int, rows int32) []int32 {
	return guarded(t, fill(n, func() int32 { return rng.Int32N(rows) }))
}

func constant[T float32 | int32](t testing.TB, n int, value T) []T {
	return guarded(t, slices.Repeat([]T{value}, n))
}

// checkClose allows each value an error of 1e-5 times its own size plus floor.
func checkClose(t *testing.T, got, want []float32, floor float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= 1e-5*(math.Abs(float64(want[i]))+floor)) {
			t.Fatalf("value %d of %d is %v, want %v", i, len(want), got[i], want[i])
		}
	}
}

func checkEqual[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}
