package ascfast_test

import (
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/metrics"
)

// The floors lie a little under the mean NMI over these draws, so that a change which costs quality shows.
func TestQualityFloor(t *testing.T) {
	const draws = 6
	for _, kind := range []struct {
		name  string
		draw  func(seed uint64) *synth.Data
		noise float64
		floor float64
	}{
		{"blurred moons", func(seed uint64) *synth.Data { return synth.Moons(1500, seed) }, 0.1, 0.96},
		{"blurred rings", func(seed uint64) *synth.Data { return synth.Rings(4000, 3, seed) }, 0.13, 0.98},
		{"thin spirals", func(seed uint64) *synth.Data { return synth.Spirals(2000, 3, seed) }, 0, 0.9},
		{"touching blobs", func(seed uint64) *synth.Data { return synth.Blobs(3000, 2, 16, seed) }, 2.5, 0.9},
		{"overlapping blobs", func(seed uint64) *synth.Data { return synth.Blobs(2000, 12, 6, seed) }, 2.5, 0.86},
		{"blurred sheets", func(seed uint64) *synth.Data { return synth.Sheets(4000, 8, 8, seed) }, 0.1, 0.92},
		{"wide sheets", func(seed uint64) *synth.Data { return synth.Sheets(3000, 60, 10, seed) }, 0.7, 0.96},
	} {
		var mean float64
		for seed := range uint64(draws) {
			source := kind.draw(seed)
			data := tableOf(source).blurred(kind.noise, seed)
			mean += metrics.NMI(data.classes, mustFit(t, data.source(), source.K(), ascfast.Options{Seed: seed}).Labels) / draws
		}
		t.Logf("%s: NMI %.3f", kind.name, mean)
		if mean < kind.floor {
			t.Errorf("%s: the mean NMI is %.3f, under the floor of %.2f", kind.name, mean, kind.floor)
		}
	}
}
