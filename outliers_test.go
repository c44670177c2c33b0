package ascfast_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/sparse"
)

// inNoise has three normal clouds of n rows each, and so many rows of class -1 spread evenly round them.
func inNoise(columns, n, noise int, seed uint64) table {
	random := rand.New(rand.NewPCG(seed, 3))
	data := table{columns: columns}
	for i := range 3*n + noise {
		class := int32(i % 3)
		if i >= 3*n {
			class = ascfast.NoCluster
		}
		for range columns {
			x := 15*float64(class-1) + random.NormFloat64()
			if class < 0 {
				x = 80*random.Float64() - 40
			}
			data.values = append(data.values, x)
		}
		data.classes = append(data.classes, class)
	}
	return data
}

func shareMarked(labels []int32) float64 {
	return 1 - float64(len(slices.DeleteFunc(slices.Clone(labels), func(label int32) bool { return label == ascfast.NoCluster })))/float64(len(labels))
}

func TestCleanRowsAreSeldomOutliersAndFarOnesAlways(t *testing.T) {
	for _, columns := range []int{1, 2, 10, 200} {
		for _, n := range []int{100, 1500} {
			result := mustFit(t, inNoise(columns, n, 0, 1).source(), ascfast.AutoK, ascfast.Options{})
			model, err := result.Model.WithOutliers()
			if err != nil {
				t.Fatal(err)
			}
			for seed, most := range map[uint64]float64{1: 0.02, 2: 0.03} {
				labels, err := model.Predict(t.Context(), inNoise(columns, n, 0, seed).source(), ascfast.Runtime{})
				if share := shareMarked(labels); err != nil || share > most {
					t.Errorf("%d columns, %d rows a cloud, draw %d: %.3f are outliers; %v", columns, n, seed, share, err)
				}
			}
			far := make([]float64, columns)
			far[0] = 200
			if label, err := model.PredictRow(far); err != nil || label != ascfast.NoCluster {
				t.Errorf("%d columns, %d rows a cloud: a far row got %d; %v", columns, n, label, err)
			}
		}
	}
}

func TestBackgroundIsMarkedAndHasLowConfidence(t *testing.T) {
	const n, noise = 1000, 300
	for _, columns := range []int{2, 5, 20} {
		data := inNoise(columns, n, noise, 1)
		result := mustFit(t, data.source(), ascfast.AutoK, ascfast.Options{Outliers: true})
		if clean, background := shareMarked(result.Labels[:3*n]), shareMarked(result.Labels[3*n:]); clean > 0.02 || background < 0.9 {
			t.Errorf("%d columns: %.3f of the clouds and %.3f of the background are outliers", columns, clean, background)
		}
		model, err := ascfast.Load(bytes.NewReader(saved(t, result.Model)))
		if err != nil {
			t.Fatal(err)
		}
		err = model.Stream(t.Context(), data.source(), ascfast.Runtime{}, ascfast.Outputs{Confidence: true}, func(b ascfast.Batch) error {
			for i, label := range b.Labels {
				if label != result.Labels[b.First+i] || label == ascfast.NoCluster && b.Confidence[i] > 0.5 {
					return errors.New("a row has another label, or is a confident outlier")
				}
			}
			return nil
		})
		if err != nil {
			t.Error(columns, err)
		}
	}
}

func TestBackgroundHasLowConfidenceWithoutTheOption(t *testing.T) {
	const n, noise = 500, 150
	for _, columns := range []int{2, 20} {
		data := inNoise(columns, n, noise, 1).source()
		var doubted [2]int
		err := mustFit(t, data, ascfast.AutoK, ascfast.Options{}).Model.Stream(t.Context(), data, ascfast.Runtime{}, ascfast.Outputs{Confidence: true}, func(b ascfast.Batch) error {
			for i, confidence := range b.Confidence {
				if confidence < 0.5 {
					doubted[(b.First+i)/(3*n)]++
				}
			}
			return nil
		})
		if err != nil || doubted[0] > 3*n/50 || doubted[1] < noise*9/10 {
			t.Errorf("%d columns: %d rows of the clouds and %d of the background are in doubt; %v", columns, doubted[0], doubted[1], err)
		}
	}
}

func TestSeveralKMarkWhatEachAloneDoes(t *testing.T) {
	data, opts := inNoise(2, 300, 60, 1).source(), ascfast.Options{Outliers: true}
	results, err := ascfast.FitMany(t.Context(), data, []int{2, 3}, opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range results {
		labels, err := result.Model.Predict(t.Context(), data, ascfast.Runtime{})
		if err != nil || result.Outliers == 0 || !slices.Equal(labels, result.Labels) {
			t.Errorf("k = %d has %d outliers, or other labels than its model; %v", result.K, result.Outliers, err)
		}
	}
}

func TestStraysOfAGraphAreOutliers(t *testing.T) {
	// Two cliques of 30 nodes, and a node without edges.
	w := &sparse.CSR[float64]{Rows: 61, Columns: 61, Offsets: []int64{0}}
	for i := range int32(61) {
		for j := range int32(60) {
			if i != j && i/30 == j/30 {
				w.Indices, w.Values = append(w.Indices, j), append(w.Values, 1)
			}
		}
		w.Offsets = append(w.Offsets, int64(len(w.Values)))
	}
	result, err := ascfast.FitGraph(t.Context(), w, ascfast.AutoK, ascfast.Options{Outliers: true})
	if err != nil || !slices.Equal(result.Sizes, []int{30, 30}) || result.Outliers != 1 || result.Levels[0].Labels[60] != ascfast.NoCluster {
		t.Errorf("got %+v, %v", result, err)
	}
}
