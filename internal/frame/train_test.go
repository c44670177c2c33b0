package frame

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

func TestOnlyLatticesThatWouldMakeSheetsAreSpread(t *testing.T) {
	for name, test := range map[string]struct {
		row   func(dice) []float64
		kinds []rows.Kind
		want  bool
	}{
		"a coin":               {row: func(d dice) []float64 { return append(d.blobs(), d.flag(0.5)) }, want: true},
		"rounding":             {row: func(d dice) []float64 { x := d.blobs(); return []float64{math.Round(x[0]), x[1]} }, want: true},
		"a category":           {func(d dice) []float64 { return append(d.blobs(), float64(d.IntN(3))) }, []rows.Kind{{}, {}, category(3)}, true},
		"a real gap":           {row: func(d dice) []float64 { return append(d.blobs(), 20*d.flag(0.5)) }},
		"a rare flag":          {row: func(d dice) []float64 { return append(d.blobs(), d.flag(0.02)/2) }, want: true},
		"a fine step":          {row: func(d dice) []float64 { return append(d.blobs(), d.flag(0.5)/100) }},
		"few distinct":         {row: func(d dice) []float64 { return []float64{d.group(), float64(d.IntN(3))} }},
		"one column of counts": {row: func(d dice) []float64 { return []float64{float64(d.IntN(30))} }, want: true},
		"repeated rows":        {row: func(d dice) []float64 { return dice{rand.New(rand.NewPCG(uint64(d.i/10), 0)), 0}.blobs() }},
		"uneven steps":         {row: func(d dice) []float64 { return append(d.blobs(), []float64{0, 1, 1.7, 2.3, 2.7}[d.IntN(5)]) }, want: true},
		"a pile":               {row: func(d dice) []float64 { return d.noise(2, d.flag(0.3)) }},
	} {
		opts := Options{Scale: Unscaled, Kinds: test.kinds, Width: 32}
		data := table(2000, test.row)
		p := mustPlace(t, data, opts)
		if p.Moved != test.want {
			t.Errorf("%s: moved is %v", name, p.Moved)
		}
		opts.Width = 0
		own, furthest := mustPlace(t, data, opts).Points, 0.0
		for i, x := range own.Values {
			furthest = max(furthest, p.Dense.Unit*math.Abs(float64(x-p.Points.Values[i])))
		}
		if test.want && math.Abs(furthest-0.5) > 0.01 || !test.want && furthest != 0 {
			t.Errorf("%s: points moved by up to %v of a step", name, furthest)
		}
	}
}

func TestOnlyDirectionsOfNoiseAreDropped(t *testing.T) {
	centres := dice{Rand: rand.New(rand.NewPCG(1, 2))}.noise(1000*16, 1)
	for name, test := range map[string]struct {
		n    int
		row  func(dice) []float64
		want int
	}{
		"a few quiet columns":  {2000, func(d dice) []float64 { return append(d.blobs(), d.noise(6, 1)...) }, 3},
		"many, in few rows":    {300, func(d dice) []float64 { return append(d.blobs(), d.noise(98, 1)...) }, 3},
		"a cloud":              {2000, func(d dice) []float64 { return d.noise(20, 1) }, 20},
		"too few rows to tell": {60, func(d dice) []float64 { return append(d.noise(1, 2), d.noise(19, 1)...) }, 20},
		"a thousand groups": {1500, func(d dice) []float64 {
			cells := d.noise(16, 0.05)
			for j, x := range centres[d.i%1000*16:][:16] {
				cells[j] += x
			}
			return append(cells, d.noise(1, 2)...)
		}, 17},
	} {
		if got := mustPlace(t, table(test.n, test.row), Options{Width: 32}).Points.Dim; got != test.want {
			t.Errorf("%s: points have %d coordinates, want %d", name, got, test.want)
		}
	}
}

func TestAWeakComponentIsLearnedFromMoreRows(t *testing.T) {
	data := table(9000, func(d dice) []float64 { return append(d.noise(1, 1.35), d.noise(149, 1)...) })
	if along := mustPlace(t, data, Options{Width: 32}).Dense.basis[0]; along*along < 0.93 {
		t.Errorf("the component has %.2f of the true direction", along*along)
	}
}

func TestRareGroupsOutsideTheComponentsStayApart(t *testing.T) {
	data := table(4000, func(d dice) []float64 {
		cells := append(d.noise(40, 3), d.noise(20, 1)...)
		if d.i < 16 {
			cells[59-d.i%2] += 40
		}
		return cells
	})
	points := mustPlace(t, data, Options{Scale: Unscaled, Width: 32}).Points
	if within, across := distance(points, 0, 2), distance(points, 0, 1); across < 1.8*within {
		t.Errorf("rows of one rare group are %.2f apart, and of two %.2f", within, across)
	}
}

func TestSparseRowsOutsideTheSampleJoinIt(t *testing.T) {
	const n, rare = 5000, 10
	random, matrix := rand.New(rand.NewPCG(1, 1)), &sparse.CSR[float32]{Rows: n, Columns: 200}
	matrix.Offsets = []int64{0}
	for i := range n {
		var words []int32
		for _, word := range random.Perm(100)[:5] {
			words = append(words, int32(word+100*max(0, 1-i/rare)))
		}
		AppendRow(matrix, words, []float32{1, 1, 1, 1, 2})
	}
	data := rows.Sparse(matrix)
	p, err := Place(eigen.Solver{Pool: parallel.New(t.Context(), 2)}, data, sample.Of(data, sample.Positions(n, 500, 0)), Options{Sparse: true})
	if err != nil {
		t.Fatal(err)
	}
	if p.Sample.Position(rare-1) != rare-1 || slices.Max(p.Sample.Weights) < 9*slices.Min(p.Sample.Weights) {
		t.Errorf("the sample's row %d is the data's row %d, and its weights begin %v", rare-1, p.Sample.Position(rare-1), p.Sample.Weights[:rare+1])
	}
	if p.Choice != (Choice{TFIDF, Cosine}) {
		t.Errorf("counts got %v", p.Choice)
	}
}
