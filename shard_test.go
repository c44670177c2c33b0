package ascfast_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/rows"
)

// sharded is a data set that can be cut anywhere.
type sharded struct {
	whole ascfast.Totals
	slice func(first, end int) rows.Source
	k     int
	opts  ascfast.Options
}

func shardedTable(data table, k int) sharded {
	return sharded{whole: ascfast.Totals{Rows: len(data.classes), Columns: data.columns}, k: k, slice: func(first, end int) rows.Source {
		return rows.Float64(data.values[first*data.columns:end*data.columns], data.columns)
	}}
}

// shardedText gives the first shard as dense rows.
func shardedText(t *testing.T, c *corpus, k int, opts ascfast.Options) sharded {
	whole := ascfast.Totals{Rows: c.Rows, Columns: c.Columns, Nonzeros: len(c.Values)}
	return sharded{whole: whole, k: k, opts: opts, slice: func(first, end int) rows.Source {
		row := 0
		part := c.rebuilt(func(out *corpus, words []int32, counts []float32, class int32) {
			if row++; row > first && row <= end {
				out.add(words, counts, class)
			}
		})
		if first == 0 && end < c.Rows {
			return part.dense(t)
		}
		return part.source()
	}}
}

func (s sharded) empty(t *testing.T) *ascfast.Sample {
	t.Helper()
	sample, err := ascfast.NewSample(s.whole, s.k, s.opts)
	if err != nil {
		t.Fatal(err)
	}
	return sample
}

// sample merges the samples of some stretches of rows, each after a trip through bytes.
func (s sharded) sample(t *testing.T, stretches ...[2]int) *ascfast.Sample {
	t.Helper()
	merged := new(ascfast.Sample)
	for _, at := range stretches {
		part, received := s.empty(t), new(ascfast.Sample)
		drawErr := part.Draw(s.slice(at[0], at[1]), at[0])
		data, err := part.MarshalBinary()
		if err = errors.Join(drawErr, err, received.UnmarshalBinary(data), merged.Merge(received)); err != nil {
			t.Fatal(err)
		}
	}
	return merged
}

// solve returns the model's file, and the number of counting passes.
func (s sharded) solve(t *testing.T, merged *ascfast.Sample) (file []byte, passes int) {
	t.Helper()
	result, err := ascfast.Solve(t.Context(), merged, s.k, s.opts, func(m *ascfast.Model) ([]int, error) {
		passes++
		return m.Count(t.Context(), s.slice(0, s.whole.Rows), ascfast.Runtime{})
	})
	if err != nil {
		t.Fatal(err)
	}
	return saved(t, result.Model), passes
}

func TestShardsGiveTheModelOfOneMachine(t *testing.T) {
	fewAnchors := asText
	fewAnchors.Anchors = 300
	for name, test := range map[string]struct {
		sharded
		passes int
	}{
		"small":        {shardedTable(tableOf(synth.Sheets(3000, 40, 3, 1)), 3), 0},
		"automatic k":  {shardedTable(tableOf(synth.Rings(2000, 2, 1)), ascfast.AutoK), 0},
		"a rare group": {shardedTable(tableOf(synth.Moons(200_000, 1)).withGroup(5, 22, 9, 0.01, 2), 3), 0},
		"sparse":       {shardedText(t, documents(900, 3, 1), 3, ascfast.Options{}), 0},
		"sampled text": {shardedText(t, documents(900, 3, 1), 3, fewAnchors), 0},
	} {
		n := test.whole.Rows
		// Out of order, with an empty shard and a retried one.
		got, passes := test.solve(t, test.sample(t, [2]int{777, n}, [2]int{9, 777}, [2]int{9, 9}, [2]int{0, 9}, [2]int{9, 777}))
		if want := mustFit(t, test.slice(0, n), test.k, test.opts).Model; !bytes.Equal(got, saved(t, want)) || passes != test.passes {
			t.Errorf("%s: the model differs, or %d passes were made", name, passes)
		}
	}
}

func TestRowsPickedByTheCallerGiveTheSameSample(t *testing.T) {
	data := tableOf(synth.Moons(130_000, 1))
	s := shardedTable(data, 2)
	picked := s.empty(t)
	positions := picked.Positions()
	slices.Reverse(positions)
	var narrow []float32
	for _, position := range positions[1:] {
		narrow = append(narrow, float32(data.row(position)[0]), float32(data.row(position)[1]))
	}
	if err := errors.Join(picked.Add(rows.Float32(narrow, 2), positions[1:]), picked.Add(rows.Float64(data.row(positions[0]), 2), positions[:1])); err != nil {
		t.Fatal(err)
	}
	got, _ := picked.MarshalBinary()
	if want, _ := s.sample(t, [2]int{0, s.whole.Rows}).MarshalBinary(); !bytes.Equal(got, want) {
		t.Error("the samples differ")
	}
	unsampled := 0
	for slices.Contains(positions, unsampled) {
		unsampled++
	}
	if err := picked.Add(s.slice(0, 1), []int{unsampled}); !errors.Is(err, ascfast.ErrShape) {
		t.Errorf("a row outside the sample gave %v", err)
	}
}

func TestShardsThatDoNotFitAreRefused(t *testing.T) {
	s := shardedTable(tableOf(synth.Moons(500, 1)), 2)
	reseeded := s
	reseeded.opts.Seed = 1
	solve := func(merged *ascfast.Sample) error {
		_, err := ascfast.Solve(t.Context(), merged, s.k, s.opts, nil)
		return err
	}
	encoded, _ := s.sample(t, [2]int{0, 500}).MarshalBinary()
	for name, err := range map[string]error{
		"missing shard":       solve(s.sample(t, [2]int{100, 500})),
		"other seed in solve": solve(reseeded.sample(t, [2]int{0, 500})),
		"other seed in merge": s.empty(t).Merge(reseeded.empty(t)),
		"other width":         s.empty(t).Draw(rows.Float32(make([]float32, 3), 3), 0),
		"past the end":        s.empty(t).Draw(s.slice(0, 100), 401),
		"too few positions":   s.empty(t).Add(s.slice(0, 2), []int{0}),
		"cut short":           new(ascfast.Sample).UnmarshalBinary(encoded[:len(encoded)-1]),
	} {
		if !errors.Is(err, ascfast.ErrShape) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestFaultsOfShardsHaveTheirPlaceInTheWhole(t *testing.T) {
	data := tableOf(synth.Moons(130_000, 1))
	s := shardedTable(data, 2)
	s.opts.Metric = ascfast.Cosine
	row := s.empty(t).Positions()[5000]
	clear(data.row(row))
	_, err := ascfast.Solve(t.Context(), s.sample(t, [2]int{0, 130_000}), s.k, s.opts, nil)
	if fault, ok := errors.AsType[*ascfast.DataError](err); !ok || fault.Row != row {
		t.Errorf("zeros in row %d gave %v", row, err)
	}
	data.row(row)[1] = math.NaN()
	err = s.empty(t).Draw(s.slice(100, 10_000), 100)
	if fault, ok := errors.AsType[*ascfast.DataError](err); !ok || fault.Row != row || fault.Column != 1 {
		t.Errorf("NaN in row %d gave %v", row, err)
	}
}

func TestShardsFindMoreClustersThanTheirAnchorsWereSizedFor(t *testing.T) {
	const groups, size = 2000, 25
	centres, data := table{columns: 3, values: make([]float64, 3*groups)}.blurred(500, 1), table{columns: 3}
	for i := range groups * size {
		data.values, data.classes = append(data.values, centres.row(i/size)...), append(data.classes, int32(i/size))
	}
	s := shardedTable(data.blurred(1, 2), ascfast.AutoK)
	result, err := ascfast.Solve(t.Context(), s.sample(t, [2]int{0, s.whole.Rows}), s.k, s.opts, nil)
	if err != nil {
		t.Fatal(err)
	}
	if want := mustFit(t, s.slice(0, s.whole.Rows), s.k, s.opts); result.K != want.K || result.K < groups*9/10 {
		t.Errorf("shards found %d clusters, and one machine %d", result.K, want.K)
	}
}

func TestLongWholeNumbersAreKeptOrWarnedOf(t *testing.T) {
	const n = 900
	var exact rows.Block
	classes := make([]int32, n)
	for i := range 2 * n {
		classes[i/2] = int32(i / 600)
		x := 1_700_000_000_000_000_000 + int64(i/600*60+i*i*7%(19+i%2*4))
		exact.Float64, exact.Remainders = append(exact.Float64, float64(x)), append(exact.Remainders, rows.Remainder(x))
	}
	for _, block := range []rows.Block{exact, {Float64: exact.Float64}} {
		s := sharded{whole: ascfast.Totals{Rows: n, Columns: 2}, k: 3, slice: func(first, end int) rows.Source { return rows.FromBlock(block.Slice(first, end, 2), 2) }}
		solved, err := ascfast.Solve(t.Context(), s.sample(t, [2]int{400, n}, [2]int{0, 400}), s.k, s.opts, nil)
		if err != nil {
			t.Fatal(err)
		}
		fitted, rounded := mustFit(t, s.slice(0, n), s.k, s.opts), block.Remainders == nil
		if mentions(solved.Warnings, "rounds away") != rounded || mentions(fitted.Warnings, "rounds away") != rounded {
			t.Errorf("rounded is %v, and the warnings are %q and %q", rounded, solved.Warnings, fitted.Warnings)
		}
		if !bytes.Equal(saved(t, solved.Model), saved(t, fitted.Model)) {
			t.Errorf("rounded is %v, and the models differ", rounded)
		}
		if !rounded {
			matchesClasses(t, classes, fitted.Labels)
		}
	}
}
