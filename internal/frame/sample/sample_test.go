package sample

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

func TestPositionsAscendAndCoverEveryStretch(t *testing.T) {
	for _, n := range []int{101, 199, 1000, 1 << 30} {
		for i, position := range Positions(n, 100, 7) {
			if lo, hi := int64(i)*int64(n)/100, int64(i+1)*int64(n)/100; int64(position) < lo || int64(position) >= hi {
				t.Fatalf("n = %d: position %d is %d, outside [%d, %d)", n, i, position, lo, hi)
			}
		}
	}
}

func TestShardsWorkOutTheirOwnPositions(t *testing.T) {
	for _, n := range []int{100, 101, 199, 1000} {
		for _, step := range []int{1, 7, 333} {
			var joined []int
			for lo := 0; lo < n; lo += step {
				joined = append(joined, PositionsWithin(lo, min(lo+step, n), n, 100, 7)...)
			}
			if len(joined) != 100 || !slices.Equal(joined, PositionsWithin(0, n, n, 100, 7)) {
				t.Errorf("n = %d in shards of %d: got %v", n, step, joined)
			}
		}
	}
}

// mixed gives each row's number in every column, as float32 in its first half and float64 after.
type mixed struct{ n, columns int }

func (m mixed) Dims() (int, int) { return m.n, m.columns }

func (m mixed) Read(first, count int, _ *rows.Scratch) (block rows.Block, _ error) {
	for i := range count * m.columns {
		if row := first + i/m.columns; first < m.n/2 {
			block.Float32 = append(block.Float32, float32(row))
		} else {
			block.Float64 = append(block.Float64, float64(row))
		}
	}
	return block, nil
}

func TestReadGathersTheChosenRows(t *testing.T) {
	for _, columns := range []int{1, 30, 2000} {
		positions := Positions(5000, 80, 1)
		block, err := Of(mixed{5000, columns}, positions).Read(5, 70, new(rows.Scratch))
		if err != nil || block.Len() != 70*columns {
			t.Fatal(block.Len(), err)
		}
		for i := range block.Len() {
			if want := positions[5+i/columns]; block.At(i) != float64(want) {
				t.Fatalf("%d columns: value %d is %v, want %d", columns, i, block.At(i), want)
			}
		}
	}
}

func TestRowsAreDrawnByWeight(t *testing.T) {
	weights := slices.Repeat([]float64{1, 0}, 5000)
	weights[4321] = 5000
	s, err := Draw(parallel.New(t.Context(), 2), rows.Weighted(mixed{len(weights), 1}, weights), 200, 1)
	if err != nil {
		t.Fatal(err)
	}
	heavy := slices.Index(s.positions, 4321)
	if heavy < 0 || math.Abs(float64(s.Weights[heavy])-100) > 2 || s.Population != 10_000 {
		t.Errorf("the heavy row is at %d among weights %v of %v", heavy, s.Weights, s.Population)
	}
	if slices.ContainsFunc(s.positions, func(row int) bool { return weights[row] == 0 }) {
		t.Error("a row of no weight was drawn")
	}
}

func TestBadWeightsAreRefused(t *testing.T) {
	for _, weights := range [][]float64{{1, -1}, {1, math.NaN()}, {1, math.Inf(1)}, {0, 0}} {
		if _, err := Draw(parallel.New(t.Context(), 1), rows.Weighted(mixed{2, 1}, weights), 9, 1); !errors.Is(err, rows.ErrBadWeight) {
			t.Errorf("%v: got %v", weights, err)
		}
	}
}

func TestALightGroupIsDrawnAndStaysLight(t *testing.T) {
	weights := slices.Concat(slices.Repeat([]float64{1e-6}, 500), slices.Repeat([]float64{1}, 9500))
	s, err := Draw(parallel.New(t.Context(), 2), rows.Weighted(mixed{len(weights), 1}, weights), 400, 1)
	if err != nil {
		t.Fatal(err)
	}
	if s.Position(8) >= 500 || s.Weight(8) > 1e-5 {
		t.Errorf("the ninth row drawn is %d, of weight %v", s.Position(8), s.Weight(8))
	}
}
