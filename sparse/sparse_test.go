package sparse

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	bowman "github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast/parallel"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// random returns a matrix from triplets with repeats and zeros, and its dense form.
func random[T Float](seed uint64, rows, columns, entries int) (*CSR[T], *mat.Dense) {
	source, dense := rand.New(rand.NewPCG(seed, 0)), mat.NewDense(rows, columns, nil)
	row, column, values := make([]int32, entries), make([]int32, entries), make([]T, entries)
	for e := range values {
		i, j, v := source.IntN(rows), source.IntN(columns), float64(source.IntN(9)-2)/4
		row[e], column[e], values[e] = int32(i), int32(j), T(v)
		dense.Set(i, j, dense.At(i, j)+v)
	}
	return must(FromTriplets(rows, columns, row, column, values)), dense
}

func checkEqual[T Float](t *testing.T, name string, got *CSR[T], want mat.Matrix) {
	t.Helper()
	if m, err := ToMatrix(got); err != nil || !mat.EqualApprox(m.ToDense(), want, 1e-12) {
		t.Errorf("%s is wrong (error %v)", name, err)
	}
}

func TestOperationsMatchTheOracles(t *testing.T) {
	pool := parallel.New(t.Context(), 3)
	for seed, shape := range [][3]int{{1, 1, 0}, {1, 1, 5}, {7, 90, 100}, {150, 150, 400}, {900, 70, 15_000}} {
		rows, columns := shape[0], shape[1]
		a, dense := random[float32](uint64(seed), rows, columns, shape[2])
		checkEqual(t, "FromTriplets", a, dense)
		checkEqual(t, "Transpose", must(Transpose(pool, a)), dense.T())

		oracle := must(ToMatrix(a))
		var gram bowman.CSR
		gram.Mul(oracle.T(), oracle)
		checkEqual(t, "Gram", must(Gram(pool, a, nil)), &gram)
		for name, m := range map[string]mat.Matrix{
			"CSR": oracle, "COO": oracle.ToCOO(), "DOK": oracle.ToDOK(), "CSC": must(ToMatrix(must(Transpose(pool, a)))).T(),
			"dense": dense, "transpose": mat.Transpose{Matrix: oracle.T()},
		} {
			checkEqual(t, "FromMatrix of "+name, must(FromMatrix[float64](m)), dense)
		}

		_, x := random[float64](9, columns, 3, 4*columns)
		got, want := mat.NewDense(rows, 3, nil), new(bowman.CSR)
		want.Mul(oracle, x)
		if err := MulDense(pool, got.RawMatrix().Data, must(FromMatrix[float64](oracle)), x.RawMatrix().Data, 3); err != nil || !mat.Equal(got, want) {
			t.Errorf("MulDense is wrong (error %v)", err)
		}
	}
}

func TestGramIsExactlySymmetricOnAnyPool(t *testing.T) {
	z, weights := links(5000, 200), make([]float32, 5000)
	for i := range weights {
		weights[i] = float32(i%7) / 3
	}
	w := must(Gram(parallel.New(t.Context(), 1), z, weights))
	if other := must(Gram(parallel.New(t.Context(), 5), z, weights)); !reflect.DeepEqual(w, other) {
		t.Error("the result depends on the threads")
	}
	if dense := must(ToMatrix(w)).ToDense(); !mat.Equal(dense, dense.T()) || slices.Contains(w.Values, 0) {
		t.Error("the result is not symmetric, or stores a zero")
	}
	want := mat.NewDense(200, 200, nil)
	for r, weight := range weights {
		columns, values := z.Row(r)
		for a, i := range columns {
			for b, j := range columns {
				want.Set(int(i), int(j), want.At(int(i), int(j))+float64(weight)*float64(values[a])*float64(values[b]))
			}
		}
	}
	checkEqual(t, "the weighted Gram matrix", w, want)
}

func TestSubmatrix(t *testing.T) {
	a, dense := random[float64](1, 20, 20, 200)
	keep := []int32{17, 2, 9, 0}
	want := mat.NewDense(4, 4, nil)
	want.Apply(func(i, j int, _ float64) float64 { return dense.At(int(keep[i]), int(keep[j])) }, want)
	checkEqual(t, "Submatrix", Submatrix(a, keep), want)
}

func TestComponentsMatchASearch(t *testing.T) {
	for seed := range 200 {
		n := 1 + seed%50
		a, dense := random[float64](uint64(seed), n, n, seed*n/100)
		want, count := slices.Repeat([]int32{-1}, n), 0
		var visit func(i int)
		visit = func(i int) {
			want[i] = int32(count)
			for j := range n {
				if want[j] < 0 && (dense.At(i, j) != 0 || dense.At(j, i) != 0) {
					visit(j)
				}
			}
		}
		for i := range n {
			if want[i] < 0 {
				visit(i)
				count++
			}
		}
		if got, gotCount := Components(a); gotCount != count || !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestMalformedMatricesAreNamed(t *testing.T) {
	validate := func(offsets []int64, indices []int32, values ...float32) error {
		return (&CSR[float32]{2, 3, offsets, indices, values}).Validate()
	}
	failure := func(_ *CSR[float32], err error) error { return err }
	for want, err := range map[string]error{
		"need 3 offsets":             validate([]int64{0, 0}, nil),
		"run from 0 to 2":            validate([]int64{0, 1, 2}, []int32{0}, 1),
		"row 1 ends at offset 1":     validate([]int64{0, 5, 1}, []int32{0}, 1),
		"column 3 lies outside":      validate([]int64{0, 0, 1}, []int32{3}, 1),
		"column -1 lies outside":     validate([]int64{0, 0, 1}, []int32{-1}, 1),
		"row 1 lists column 2 twice": validate([]int64{0, 2, 5}, []int32{2, 0, 2, 0, 2}, 1, 1, 1, 1, 1),
		"column 1 is +Inf":           validate([]int64{0, 1, 1}, []int32{1}, float32(math.Inf(1))),
		"cannot be -1 × 2":           failure(FromTriplets[float32](-1, 2, nil, nil, nil)),
		"with 0 row":                 failure(FromTriplets(1, 1, nil, []int32{0}, []float32{1})),
		"row 4, column 0 lies":       failure(FromTriplets(1, 1, []int32{4}, []int32{0}, []float32{1})),
		"overflow when summed":       failure(FromTriplets(1, 1, []int32{0, 0}, []int32{0, 0}, []float32{3e38, 3e38})),
		"is nil":                     failure(FromMatrix[float32]((*bowman.CSR)(nil))),
		"malformed":                  failure(FromMatrix[float32](bowman.NewCSR(2, 2, []int{0, 9, 1}, []int{0}, []float64{1}))),
		"column 7 lies outside":      failure(FromMatrix[float32](bowman.NewCSR(1, 2, []int{0, 1}, []int{7}, []float64{1}))),
		"column 0 is +Inf":           failure(FromMatrix[float32](mat.NewDense(1, 1, []float64{1e300}))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

// links returns rows of five entries in nearby columns, like points' nearest anchors.
func links(rows, columns int) *CSR[float32] {
	source, z := rand.New(rand.NewPCG(1, 2)), &CSR[float32]{Rows: rows, Columns: columns, Offsets: []int64{0}}
	for range rows {
		j := source.IntN(columns)
		for range 5 {
			j += 1 + source.IntN(3)
			z.Indices, z.Values = append(z.Indices, int32(j%columns)), append(z.Values, source.Float32())
		}
		z.Offsets = append(z.Offsets, int64(len(z.Values)))
	}
	return z
}

func BenchmarkGram(b *testing.B) {
	for _, shape := range [][2]int{{10_000, 1200}, {100_000, 3000}} {
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			pool, z := parallel.New(b.Context(), 0), links(shape[0], shape[1])
			for b.Loop() {
				must(Gram(pool, z, nil))
			}
		})
	}
}
