package synth

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/rows"
)

func shapes(n int, seed uint64) map[string]*Data {
	return map[string]*Data{
		"moons":   Moons(n, seed),
		"rings":   Rings(n, 3, seed),
		"spirals": Spirals(n, 3, seed),
		"blobs":   Blobs(n, 5, 7, seed),
		"sheets":  Sheets(n, 16, 4, seed),
	}
}

func TestRowsDependOnlyOnSeedAndIndex(t *testing.T) {
	for name, data := range shapes(100, 1) {
		_, d := data.Dims()
		block, err := shapes(1e9, 1)[name].Read(37, 20, new(rows.Scratch))
		if err != nil || !slices.Equal(block.Float32, data.Values()[37*d:57*d]) {
			t.Errorf("%s: a block of a larger table differs (error %v)", name, err)
		}
		if slices.Equal(shapes(100, 2)[name].Values(), data.Values()) {
			t.Errorf("%s ignores the seed", name)
		}
	}
}

func TestNearestRowSharesTheClass(t *testing.T) {
	for name, data := range shapes(900, 3) {
		_, d := data.Dims()
		values, classes := data.Values(), data.Classes()
		for i, class := range classes {
			if other, _ := nearest(values, d, i); classes[other] != class {
				t.Fatalf("%s: row %d lies in another class", name, i)
			}
		}
	}
}

func TestClassesAreEquallyLarge(t *testing.T) {
	sizes := make([]int, 7)
	for _, class := range Blobs(700, 2, 7, 0).Classes() {
		sizes[class]++
	}
	if slices.Min(sizes) != 100 || slices.Max(sizes) != 100 {
		t.Errorf("sizes are %v", sizes)
	}
}

func TestBlobCentresKeepApart(t *testing.T) {
	for _, d := range []int{1, 2, 3, 40} {
		for _, k := range []int{2, 9, 27, 125} {
			centres := latticeCentres(d, k, rand.New(rand.NewPCG(1, 2)))
			for class := range k {
				if _, distance := nearest(centres, d, class); distance < 10 {
					t.Fatalf("d=%d k=%d: centres are %g apart", d, k, distance)
				}
			}
		}
	}
}

func nearest(values []float32, d, row int) (index int, distance float64) {
	best := math.Inf(1)
	for other := range len(values) / d {
		var sum float64
		for j := range d {
			step := float64(values[row*d+j] - values[other*d+j])
			sum += step * step
		}
		if other != row && sum < best {
			index, best = other, sum
		}
	}
	return index, math.Sqrt(best)
}
