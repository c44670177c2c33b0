package bench

import (
	"fmt"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/rows"
)

// timeFit reports the NMI beside the time, so that speed bought with quality shows.
func timeFit(b *testing.B, data *synth.Data, source rows.Source, rt ascfast.Runtime) {
	var result *ascfast.Result
	for b.Loop() {
		result = must(ascfast.Fit(b.Context(), source, data.K(), ascfast.Options{Runtime: rt}))
	}
	b.ReportMetric(metrics.NMI(data.Classes(), result.Labels), "NMI")
}

func BenchmarkFit(b *testing.B) {
	for _, workload := range []struct {
		name string
		data *synth.Data
	}{
		{"sheets-2k-x16", synth.Sheets(2000, 16, 7, 1)},
		{"sheets-20k-x16", synth.Sheets(20_000, 16, 40, 1)},
		{"sheets-50k-x784", synth.Sheets(50_000, 784, 10, 1)},
		{"moons-1M-x2", synth.Moons(1_000_000, 1)},
		{"sheets-1M-x32", synth.Sheets(1_000_000, 32, 20, 1)},
	} {
		b.Run("data="+workload.name, func(b *testing.B) {
			source := workload.data.InMemory()
			onEveryPath(b, func(b *testing.B, p path) { timeFit(b, workload.data, source, p.runtime) })
		})
	}
}

// BenchmarkSize varies one of n, d and k at a time on the default path, to show any cliff.
func BenchmarkSize(b *testing.B) {
	run := func(n, d, k int, draw func(n, d, k int, seed uint64) *synth.Data) {
		b.Run(fmt.Sprintf("n=%d/d=%d/k=%d", n, d, k), func(b *testing.B) {
			data := draw(n, d, k, 1)
			timeFit(b, data, data.InMemory(), ascfast.Runtime{})
		})
	}
	for n := 100; n <= 10_000_000; n *= 10 {
		run(n, 16, 10, synth.Sheets)
	}
	for d := 1; d <= 4096; d *= 4 {
		run(20_000, d, 10, synth.Blobs)
	}
	for _, k := range []int{2, 30, 100, 300, 1000} {
		run(100_000, 16, k, synth.Sheets)
	}
}

func BenchmarkPredictRow(b *testing.B) {
	for _, d := range []int{2, 32, 784} {
		b.Run(fmt.Sprintf("d=%d", d), func(b *testing.B) {
			// One cloud cut in five makes most rows search their anchors.
			data := synth.Blobs(20_000, d, 1, 1)
			model := must(ascfast.Fit(b.Context(), data, 5, ascfast.Options{})).Model
			var values []float64
			for _, x := range data.Values()[:256*d] {
				values = append(values, float64(x))
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				must(model.PredictRow(values[i%256*d:][:d]))
			}
		})
	}
}
