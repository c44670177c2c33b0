package ascfast_test

import (
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
)

func TestOnePassGivesEachKTheLabelsOfItsModel(t *testing.T) {
	// One cloud, so that many rows lie on borders. Two columns use the grid.
	for columns, opts := range map[int]ascfast.Options{2: {}, 6: {}, 5: {Method: ascfast.LSC}, 4: {Method: ascfast.Nystrom, Anchors: 50}} {
		data := synth.Blobs(150_000, columns, 1, 3).InMemory()
		results, err := ascfast.FitMany(t.Context(), data, []int{2, 3, 7}, opts)
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range results {
			alone, err := result.Model.Predict(t.Context(), data, ascfast.Runtime{})
			sizes := make([]int, result.K)
			for _, label := range alone {
				sizes[label]++
			}
			if err != nil || result.Settings.Sample >= result.Rows || !slices.Equal(alone, result.Labels) || !slices.Equal(sizes, result.Sizes) {
				t.Errorf("%d columns, k = %d, from %d rows: sizes %v, and alone %v (%v)", columns, result.K, result.Settings.Sample, result.Sizes, sizes, err)
			}
		}
	}
}
