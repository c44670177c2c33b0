package neighbors

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/sparse"
)

func ignore(int) {}

func randomPoints(n, dim int, value func(*rand.Rand) float64) kernel.Points {
	points, random := kernel.NewPoints(n, dim), rand.New(rand.NewPCG(uint64(n), uint64(dim)))
	for at := range points.Values {
		points.Values[at] = float32(value(random))
	}
	return points
}

func TestPruningLosesNoNeighbor(t *testing.T) {
	pool := parallel.New(t.Context(), 3)
	for name, value := range map[string]func(*rand.Rand) float64{
		"uniform":      (*rand.Rand).Float64,
		"ties":         func(r *rand.Rand) float64 { return float64(r.IntN(6)) },
		"heavy tails":  func(r *rand.Rand) float64 { return math.Exp(4 * r.NormFloat64()) },
		"tight groups": func(r *rand.Rand) float64 { return 1000*float64(r.IntN(2)) + r.Float64()/100 },
		"all equal":    func(*rand.Rand) float64 { return 1 },
	} {
		for _, size := range [][3]int{{1, 2, 1}, {17, 3, 17}, {3000, 1, 4}, {3000, 2, 11}, {2000, 5, 11}, {700, 40, 3}, {900, 2, 257}, {500, 3, 400}} {
			points, count := randomPoints(size[0], size[1], value), size[2]
			got, err := Dense(pool, kernel.BestSIMD(), points, count, ignore)
			want, wantErr := kernel.Nearest(pool, kernel.BestSIMD(), points, points, count)
			if err != nil || wantErr != nil || !slices.Equal(got.Distance, want.Distance) {
				t.Fatalf("%s, %v: the distances differ from those of a full search (%v, %v)", name, size, err, wantErr)
			}
			for at, j := range got.Index {
				if d := squaredDistance(points.At(at/count), points.At(int(j))); math.Abs(d-float64(got.Distance[at])) > 1e-4*d {
					t.Fatalf("%s, %v: neighbour %d is at %v, not %v", name, size, j, d, got.Distance[at])
				}
			}
		}
	}
}

func TestApproximateSearchHasTheRecallThatItStates(t *testing.T) {
	const n, count = 12_000, 11
	for dim, least := range map[int]float64{8: Recall - 0.02, 12: 0.85, 48: 0.5} {
		points, pool := randomPoints(n, dim, (*rand.Rand).NormFloat64), parallel.New(t.Context(), 3)
		got, stated, err := Approximate(pool, kernel.BestSIMD(), points, count, 1)
		serial, _, serialErr := Approximate(pool.Serial(), kernel.BestSIMD(), points, count, 1)
		want, wantErr := kernel.Nearest(pool, kernel.BestSIMD(), points.Slice(0, 1000), points, count)
		if err := errors.Join(err, serialErr, wantErr); err != nil || !slices.Equal(got.Index, serial.Index) {
			t.Fatalf("%d columns: threads change the result, or: %v", dim, err)
		}
		var recall float64
		for i := range want.Len() {
			found, _ := got.At(i)
			nearest, _ := want.At(i)
			for _, j := range nearest[1:] {
				if slices.Contains(found, j) {
					recall += 1 / float64(want.Len()*(count-1))
				}
			}
		}
		if recall < least || math.Abs(recall-stated) > 0.04 {
			t.Errorf("%d columns: the recall is %.3f, and is stated as %.3f", dim, recall, stated)
		}
	}
}

func squaredDistance(a, b []float32) (sum float64) {
	for j := range a {
		sum += math.Pow(float64(a[j])-float64(b[j]), 2)
	}
	return sum
}

// randomRows returns the same rows in both forms. With skew above 1, the first columns are common.
func randomRows(n, columns, nonzeros int, skew float64, unit bool) (kernel.Points, *sparse.CSR[float32]) {
	points, random := kernel.NewPoints(n, columns), rand.New(rand.NewPCG(uint64(n), 1))
	matrix := &sparse.CSR[float32]{Rows: n, Columns: columns, Offsets: []int64{0}}
	for i := range n {
		row, gain := points.At(i), float32(1)
		for range nonzeros {
			row[int(float64(columns)*math.Pow(random.Float64(), skew))] = float32(random.NormFloat64() + 1)
		}
		if unit {
			gain /= kernel.Sqrt(squaredLength(row))
		}
		for j := range row {
			if row[j] *= gain; row[j] != 0 {
				matrix.Indices, matrix.Values = append(matrix.Indices, int32(j)), append(matrix.Values, row[j])
			}
		}
		matrix.Offsets = append(matrix.Offsets, int64(len(matrix.Values)))
	}
	return points, matrix
}

func TestSparseSearchMatchesTheDense(t *testing.T) {
	const count = 9
	pool := parallel.New(t.Context(), 2)
	for _, unit := range []bool{false, true} {
		for _, shape := range []struct{ nonzeros, skew int }{{2, 1}, {12, 1}, {12, 4}} {
			points, matrix := randomRows(500, 300, shape.nonzeros, float64(shape.skew), unit)
			index, err := NewInverted(pool, matrix, unit)
			if err != nil {
				t.Fatal(err)
			}
			got, err := Sparse(pool, kernel.BestSIMD(), index, matrix, count, ignore)
			want, wantErr := kernel.Nearest(pool, kernel.BestSIMD(), points, points, count)
			if err != nil || wantErr != nil {
				t.Fatal(err, wantErr)
			}
			for at, j := range got.Index {
				expected := float64(want.Distance[at])
				if j == None && unit && expected > 2-1e-4 {
					continue
				}
				if j == None || math.Abs(squaredDistance(points.At(at/count), points.At(int(j)))-expected) > 1e-4 || math.Abs(float64(got.Distance[at])-expected) > 1e-4 {
					t.Fatalf("unit %v, %+v: slot %d has row %d at %v, but the distance should be %v", unit, shape, at, j, got.Distance[at], expected)
				}
			}
		}
	}
}

func BenchmarkDense(b *testing.B) {
	for name, points := range map[string]kernel.Points{
		"200000x2": randomPoints(200_000, 2, (*rand.Rand).Float64),
		"20000x64": randomPoints(20_000, 64, (*rand.Rand).Float64),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Dense(parallel.New(b.Context(), 0), kernel.BestSIMD(), points, 11, ignore); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestDistinctListsFirstsInOrder(t *testing.T) {
	firsts, place := Distinct(kernel.Points{Dim: 1, Values: []float32{5, 0, 5, float32(math.Copysign(0, -1)), 3}})
	if !slices.Equal(firsts, []int32{0, 1, 4}) || !slices.Equal(place, []int32{0, 1, 0, 1, 2}) {
		t.Errorf("got %v and %v", firsts, place)
	}
}

func TestDistinctTellsManyRowsApart(t *testing.T) {
	// Rows repeat every 3,000, and differ by their column, their value or both.
	firsts, place := DistinctRows(9000, func(i int) ([]int32, []float32) {
		return []int32{int32(i % 3)}, []float32{float32(i % 1000)}
	})
	if want := kernel.Sequence(3000); !slices.Equal(firsts, want) || !slices.Equal(place, slices.Repeat(want, 3)) {
		t.Errorf("%d of 3000 rows were told apart", len(firsts))
	}
}
