package ascfast_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/rows"
)

func saved(t testing.TB, model *ascfast.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := model.Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func reloaded(t testing.TB, model *ascfast.Model) *ascfast.Model {
	t.Helper()
	again, err := ascfast.Load(bytes.NewReader(saved(t, model)))
	if err != nil {
		t.Fatal(err)
	}
	return again
}

// One cloud cut in five has many rows on a border, where any impurity would show.
func TestEveryWayOfPredictingRepeatsTheFit(t *testing.T) {
	for name, test := range map[string]struct {
		n, columns int
		opts       ascfast.Options
	}{
		"small":    {300, 3, ascfast.Options{}},
		"streamed": {130_000, 2, ascfast.Options{Scale: ascfast.MinMax}},
		"wide":     {4000, 77, ascfast.Options{Metric: ascfast.Cosine, Scale: ascfast.Standard}},
		"gaussian": {1000, 5, ascfast.Options{Affinity: ascfast.Gaussian, Neighbors: 4}},
	} {
		t.Run(name, func(t *testing.T) {
			data := tableOf(synth.Blobs(test.n, test.columns, 1, 1))
			result := mustFit(t, data.source(), 5, test.opts)
			model, err := ascfast.Load(bytes.NewReader(saved(t, result.Model)))
			if err != nil {
				t.Fatal(err)
			}
			if labels, err := model.Predict(t.Context(), data.source(), ascfast.Runtime{Threads: 3}); err != nil || !slices.Equal(labels, result.Labels) {
				t.Errorf("Predict differs: %v", err)
			}
			var streamed []int32
			err = model.Stream(t.Context(), data.source(), ascfast.Runtime{}, ascfast.Outputs{Confidence: true}, func(b ascfast.Batch) error {
				streamed = append(streamed, b.Labels...)
				return nil
			})
			if err != nil || !slices.Equal(streamed, result.Labels) {
				t.Errorf("Stream differs: %v", err)
			}
			var group sync.WaitGroup
			for first := range 4 {
				group.Go(func() {
					for i := first; i < min(test.n, 2000); i += 4 {
						if label, err := model.PredictRow(data.row(i)); err != nil || label != int(result.Labels[i]) {
							t.Errorf("PredictRow differs at row %d: %v", i, err)
						}
					}
				})
			}
			group.Wait()
		})
	}
}

func TestNewRowsGetTheirClassAndItsEmbedding(t *testing.T) {
	all := tableOf(synth.Rings(6000, 3, 1))
	model := mustFit(t, rows.Float64(all.values[:3000*2], 2), 3, ascfast.Options{}).Model
	labels, err := model.Predict(t.Context(), all.source(), ascfast.Runtime{})
	if err != nil {
		t.Fatal(err)
	}
	matchesClasses(t, all.classes, labels)
	embedding, err := model.Transform(t.Context(), all.source(), ascfast.Runtime{})
	if err != nil || embedding.Len() != 6000 || embedding.Dim != 3 {
		t.Fatalf("the embedding is %d × %d: %v", embedding.Len(), embedding.Dim, err)
	}
	var within, across float64
	for i := range 5999 {
		var squared float64
		for j, x := range embedding.At(i) {
			squared += math.Pow(float64(x-embedding.At(i + 1)[j]), 2)
		}
		if all.classes[i] == all.classes[i+1] {
			within += squared
		} else {
			across += squared
		}
	}
	if !(across > 20*within) {
		t.Errorf("squared distances add up to %v within classes and %v across", within, across)
	}
}

func TestPHasSConvexWeightsARow(t *testing.T) {
	data := synth.Moons(20_000, 1)
	p, err := mustFit(t, data, 2, ascfast.Options{Neighbors: 4}).Model.Mapping(t.Context(), data, ascfast.Runtime{})
	if err != nil || p.Rows != 20_000 || p.Validate() != nil {
		t.Fatal(err, p.Validate())
	}
	for i := range p.Rows {
		_, w := p.Row(i)
		if len(w) != 4 || slices.Min(w) < 0 || math.Abs(float64(w[0]+w[1]+w[2]+w[3]-1)) > 1e-5 {
			t.Fatalf("row %d is %v", i, w)
		}
	}
}

func TestConfidenceMarksBordersAndDistanceMarksOutliers(t *testing.T) {
	line := make([]float64, 2001)
	for i := range line {
		line[i] = float64(i)
	}
	result := mustFit(t, rows.Float64(line, 1), 2, ascfast.Options{})
	border := float64(slices.Index(result.Labels, result.Labels[2000]))
	err := result.Model.Stream(t.Context(), rows.Float64([]float64{100, border - 0.5, 12_000}, 1), ascfast.Runtime{}, ascfast.Outputs{Confidence: true}, func(b ascfast.Batch) error {
		if b.Confidence[0] < 0.99 || b.Confidence[1] > 0.5 || b.Distance[0] > 20 || math.Abs(float64(b.Distance[2])-10_000) > 30 {
			t.Errorf("confidence %v, distance %v", b.Confidence, b.Distance)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRowsOfAnotherWidthAreRefused(t *testing.T) {
	model := mustFit(t, synth.Moons(100, 1), 2, ascfast.Options{}).Model
	_, many := model.Predict(t.Context(), synth.Blobs(5, 3, 1, 1), ascfast.Runtime{})
	_, one := model.PredictRow([]float64{1})
	if !errors.Is(many, ascfast.ErrShape) || !errors.Is(one, ascfast.ErrShape) {
		t.Errorf("got %v and %v", many, one)
	}
}
