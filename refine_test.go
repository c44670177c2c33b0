package ascfast

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/rows"
)

// slabs returns two boxes in five dimensions, with a gap between them so narrow that anchors lie across it. Odd rows are in the second.
func slabs(n int, seed uint64) rows.Source {
	const columns, gap = 5, 0.08
	random, values := rand.New(rand.NewPCG(seed, 0)), make([]float64, n*columns)
	for i := range values {
		if values[i] = random.Float64(); i%(2*columns) == columns {
			values[i] += 1 + gap
		}
	}
	return rows.Float64(values, columns)
}

func misplaced(labels []int32) (count int) {
	for i, label := range labels {
		count += int(label) ^ i%2
	}
	return min(count, len(labels)-count)
}

func TestRowsRedrawTheBordersThatAnchorsBlur(t *testing.T) {
	coarse := method.Default()
	coarse.Refining.MostCandidates = 0
	var fitted, unseen [2]int
	for seed := range uint64(3) {
		for i, tuning := range []*method.Tuning{&coarse, nil} {
			result, err := Fit(t.Context(), slabs(10_000, seed), 2, Options{Scale: Unscaled, tuning: tuning})
			if err != nil {
				t.Fatal(err)
			}
			labels, err := result.Model.Predict(t.Context(), slabs(10_000, 9), Runtime{})
			if err != nil {
				t.Fatal(err)
			}
			fitted[i], unseen[i] = fitted[i]+misplaced(result.Labels), unseen[i]+misplaced(labels)
		}
	}
	if 3*fitted[1] >= 2*fitted[0] || 10*unseen[1] > 11*unseen[0] {
		t.Errorf("without and with refining, %v fitted and %v new rows are misplaced", fitted, unseen)
	}
}

func TestSavedBordersRepeatTheFit(t *testing.T) {
	sampled := method.Default()
	sampled.SampleRows, sampled.RowsPerAnchor = 5000, 4
	data := slabs(10_000, 1)
	for _, tuning := range []*method.Tuning{nil, &sampled} {
		results, err := FitMany(t.Context(), data, []int{2, 5}, Options{Scale: Unscaled, tuning: tuning})
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range results {
			var file bytes.Buffer
			if err := result.Model.Save(&file); err != nil {
				t.Fatal(err)
			}
			bordered := bytes.Contains(file.Bytes(), []byte("border.labels"))
			model, err := Load(&file)
			if err != nil || !bordered {
				t.Fatal("the model has no border: ", err)
			}
			for _, want := range []Outputs{{}, {Confidence: true}} {
				var labels []int32
				err := model.Stream(t.Context(), data, Runtime{}, want, func(b Batch) error {
					labels = append(labels, b.Labels...)
					return nil
				})
				if err != nil || !slices.Equal(labels, result.Labels) {
					t.Errorf("k = %d from %d rows, with %+v: the labels differ (%v)", result.K, result.Settings.Sample, want, err)
				}
			}
		}
	}
}
