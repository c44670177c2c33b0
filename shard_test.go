package ascfast_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/synth"
	"github.com/ascfast/ascfast/rows"
)

// shardsOf cuts a table at the given rows.
func shardsOf(data table, cuts ...int) (shards []ascfast.Shard) {
	first, n := 0, len(data.classes)
	for _, end := range append(cuts, n) {
		shards = append(shards, ascfast.Shard{Data: rows.Float64(data.values[first*data.columns:end*data.columns], data.columns), First: first, Total: n})
		first = end
	}
	return shards
}

// sampleOf merges the shards' samples backwards, each after a trip through bytes.
func sampleOf(t *testing.T, shards []ascfast.Shard, k int) *ascfast.Sample {
	t.Helper()
	merged := new(ascfast.Sample)
	for _, shard := range slices.Backward(shards) {
		part, err := ascfast.SampleShard(t.Context(), shard, k, ascfast.Options{})
		if err != nil {
			t.Fatal(err)
		}
		data, err := part.MarshalBinary()
		received := new(ascfast.Sample)
		if err = errors.Join(err, received.UnmarshalBinary(data)); err != nil {
			t.Fatal(err)
		}
		if err := merged.Merge(received); err != nil {
			t.Fatal(err)
		}
	}
	return merged
}

func TestShardsGiveTheModelOfOneMachine(t *testing.T) {
	for name, test := range map[string]struct {
		data   table
		passes int
	}{
		"small":          {tableOf(synth.Sheets(3000, 40, 3, 1)), 0},
		"doubtful group": {tableOf(synth.Moons(200_000, 1)).withGroup(5, 22, 9, 0.01, 2), 1},
	} {
		shards, passes := shardsOf(test.data, 1, 1, 777, 2500), 0
		retried := append(shards, shards[3])
		result, err := ascfast.Solve(t.Context(), sampleOf(t, retried, 3), 3, ascfast.Options{}, func(m *ascfast.Model) ([]int, error) {
			passes++
			sum := make([]int, m.K())
			for _, shard := range shards {
				sizes, err := m.Count(t.Context(), shard.Data, ascfast.Runtime{})
				if err != nil {
					return nil, err
				}
				for cluster, size := range sizes {
					sum[cluster] += size
				}
			}
			return sum, nil
		})
		if err != nil {
			t.Fatal(name, err)
		}
		if want := findsClasses(t, test.data, ascfast.Options{}).Model; !bytes.Equal(saved(t, result.Model), saved(t, want)) || passes != test.passes {
			t.Errorf("%s: the model differs, or %d passes were made", name, passes)
		}
	}
}

func TestFaultsOfShardsAreNamed(t *testing.T) {
	data := tableOf(synth.Moons(500, 1))
	if _, err := ascfast.Solve(t.Context(), sampleOf(t, shardsOf(data, 100)[1:], 2), 2, ascfast.Options{}, nil); !errors.Is(err, ascfast.ErrShape) {
		t.Errorf("a missing shard gave %v", err)
	}
	data.row(333)[1] = math.NaN()
	_, err := ascfast.Solve(t.Context(), sampleOf(t, shardsOf(data, 100), 2), 2, ascfast.Options{}, nil)
	if fault, ok := errors.AsType[*ascfast.DataError](err); !ok || fault.Row != 333 || fault.Column != 1 {
		t.Errorf("NaN gave %v", err)
	}
}
