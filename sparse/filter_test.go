package sparse_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

func TestFixedWidthSharesItsSlices(t *testing.T) {
	indices, values, room := []int32{0, 2, 1, 0}, []float32{1, 2, 3, 4}, []int64{7, 7, 7, 7}
	a := sparse.FixedWidth(3, 2, indices, values, room[:1])
	if want := (sparse.CSR[float32]{Rows: 2, Columns: 3, Offsets: []int64{0, 2, 4}, Indices: indices, Values: values}); !reflect.DeepEqual(a, want) {
		t.Errorf("got %v, want %v", a, want)
	}
	if &a.Offsets[0] != &room[0] || &a.Indices[0] != &indices[0] || &a.Values[0] != &values[0] {
		t.Error("a slice was copied")
	}
}

func TestFilterEqualsAPlainLoop(t *testing.T) {
	const width = 9
	random, pool := rand.New(rand.NewPCG(5, 5)), parallel.New(t.Context(), 3)
	for _, rows := range []int{0, 1, 5000} {
		values := make([]float64, rows*width)
		for at := range values {
			values[at] = random.Float64()
		}
		a := sparse.FixedWidth(width, width, slices.Repeat([]int32{8, 1, 2, 3, 4, 5, 6, 7, 0}, rows), values, nil)
		for _, floor := range []float64{-1, 0.8, 2} {
			keep := func(i int, j int32, value float64) bool { return value > floor || i == int(j) }
			want := &sparse.CSR[float64]{Rows: rows, Columns: width, Offsets: make([]int64, rows+1), Indices: []int32{}, Values: []float64{}}
			for at, j := range a.Indices {
				if keep(at/width, j, values[at]) {
					want.Indices, want.Values = append(want.Indices, j), append(want.Values, values[at])
				}
				want.Offsets[at/width+1] = int64(len(want.Indices))
			}
			if got, err := sparse.Filter(pool, &a, keep); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%d rows above %v are wrong (error %v)", rows, floor, err)
			}
		}
	}
}
