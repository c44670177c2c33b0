package speech_test

import (
	"math"
	"testing"

	"github.com/ascfast/ascfast/internal/lab/voices"
	"github.com/ascfast/ascfast/speech"
)

// separate returns the samples of each voice, by channel.
func separate(t testing.TB, mix *speech.Recording, k int, opts speech.Options) ([][][]float32, *speech.Result) {
	t.Helper()
	separated := make([][][]float32, k)
	for voice := range separated {
		separated[voice] = make([][]float32, mix.Channels())
	}
	result, err := speech.Separate(t.Context(), mix, k, opts, func(voice int, channels [][]float32) error {
		for c, samples := range channels {
			separated[voice][c] = append(separated[voice][c], samples...)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return separated, result
}

func record(t testing.TB, rate int, channels ...[]float32) *speech.Recording {
	t.Helper()
	r, err := speech.NewRecording(rate, channels...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func discard(int, [][]float32) error { return nil }

// couple returns a man's voice, a woman's, and their sum.
func couple(rate int, seconds float64, seed uint64) (man, woman, mix []float32) {
	man, woman = voices.Man(seed).Say(rate, seconds, 0), voices.Woman(seed).Say(rate, seconds, 0)
	return man, woman, voices.Mix(man, woman)
}

// place is a voice's gain and delay in the right channel.
type place struct{ gain, delay float64 }

// stage returns voices as the left channel hears them, and both channels of their sum.
func stage(rate int, seconds float64, places ...place) (truth [][]float32, left, right []float32) {
	var rights [][]float32
	for i, p := range places {
		speaker := voices.Speaker{Pitch: 105 + 40*float64(i), Tract: 1 + 0.06*float64(i), Seed: uint64(i)}
		truth = append(truth, speaker.Say(rate, seconds, 0))
		rights = append(rights, voices.Scaled(speaker.Say(rate, seconds, p.delay), p.gain))
	}
	return truth, voices.Mix(truth...), voices.Mix(rights...)
}

// requireGain fails unless the estimate is so many decibels nearer to the truth than the mixture is.
func requireGain(t *testing.T, estimate, truth, mix []float32, least float64) {
	t.Helper()
	if len(estimate) != len(truth) {
		t.Fatalf("the voice has %d samples, want %d", len(estimate), len(truth))
	}
	gain := voices.SDR(estimate, truth) - voices.SDR(mix, truth)
	if t.Logf("gain %.1f dB", gain); !(gain >= least) {
		t.Errorf("the gain is %.1f dB, want at least %g", gain, least)
	}
}

func requireClose(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("there are %d samples, want %d", len(got), len(want))
	}
	for i, x := range want {
		if !(math.Abs(float64(got[i]-x)) <= tolerance) {
			t.Fatalf("sample %d is %g, want %g", i, got[i], x)
		}
	}
}
