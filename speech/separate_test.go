package speech_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/voices"
	"github.com/ascfast/ascfast/speech"
)

func TestOneMicrophone(t *testing.T) {
	for _, rate := range []int{speech.MinRate, 11025, 44100, speech.MaxRate} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			man, woman, mix := couple(rate, 3, 1)
			got, result := separate(t, record(t, rate, mix), 2, speech.Options{})
			requireGain(t, got[0][0], man, mix, 6)
			requireGain(t, got[1][0], woman, mix, 6)
			requireClose(t, voices.Mix(got[0][0], got[1][0]), mix, 1e-5)
			if low, high := result.Voices[0].Pitch, result.Voices[1].Pitch; math.Abs(low-110) > 20 || math.Abs(high-215) > 20 {
				t.Errorf("the pitches are %.0f and %.0f Hz", low, high)
			}
		})
	}
}

func TestTwoMicrophones(t *testing.T) {
	for _, c := range []struct {
		name   string
		rate   int
		places []place
		least  float64
	}{
		{"panned", 8000, []place{{0.5, 0}, {1.5, 0}}, 20},
		{"4 cm apart", 16000, []place{{1, 1e-4}, {1, 0}, {1, -9e-5}}, 10},
		{"60 cm apart", 44100, []place{{0.9, 15e-4}, {1, 4e-4}, {1.1, -11e-4}}, 10},
		{"four voices", 8000, []place{{0.8, 5e-4}, {0.9, 2e-4}, {1.1, -1e-4}, {1.2, -4e-4}}, 8},
	} {
		t.Run(c.name, func(t *testing.T) {
			truth, left, right := stage(c.rate, 3, c.places...)
			got, result := separate(t, record(t, c.rate, left, right), len(truth), speech.Options{})
			var rights [][]float32
			for v, p := range c.places {
				requireGain(t, got[v][0], truth[v], left, c.least)
				if found := result.Voices[v]; math.Abs(found.Delay-p.delay) > 1e-5 || math.Abs(found.Balance-20*math.Log10(p.gain)) > 0.3 {
					t.Errorf("voice %d is %+v, want %+v", v, found, p)
				}
				rights = append(rights, got[v][1])
			}
			requireClose(t, voices.Mix(rights...), right, 1e-5)
		})
	}
}

func TestAChannelForEachVoice(t *testing.T) {
	man, woman, _ := couple(8000, 3, 1)
	got, _ := separate(t, record(t, 8000, man, woman), 2, speech.Options{})
	if left, right := voices.SDR(got[0][0], man), voices.SDR(got[1][1], woman); !(min(left, right) > 30) {
		t.Errorf("the voices have %.0f and %.0f dB", left, right)
	}
}

func TestAVoiceThatSaysLittle(t *testing.T) {
	man, woman, _ := couple(8000, 20, 1)
	clear(woman[8000:])
	left, right := voices.Mix(man, woman), voices.Mix(voices.Scaled(man, 0.7), voices.Scaled(woman, 1.4))
	got, _ := separate(t, record(t, 8000, left, right), 2, speech.Options{})
	requireGain(t, got[1][0], woman, left, 20)
}

// The recording outlasts the sample, and has stretches of both voices, of each alone, and of neither.
func TestAVoiceKeepsItsNumber(t *testing.T) {
	const rate, turn, turns = 8000, 10 * 8000, 24
	man, woman, _ := couple(rate, turns*turn/rate, 2)
	for i := range turns {
		if i%4 == 1 || i%8 == 3 {
			clear(man[i*turn:][:turn])
		}
		if i%4 == 2 || i%8 == 3 {
			clear(woman[i*turn:][:turn])
		}
	}
	left, right := voices.Mix(man, woman), voices.Mix(voices.Scaled(man, 0.5), voices.Scaled(woman, 2))
	for _, channels := range [][][]float32{{left}, {left, right}} {
		got, _ := separate(t, record(t, rate, channels...), 2, speech.Options{})
		requireClose(t, voices.Mix(got[0][0], got[1][0]), left, 1e-5)
		for v, truth := range [][]float32{man, woman} {
			for at := 0; at < len(truth); at += turn {
				if own, other := energy(truth[at:][:turn], got[v][0][at:]), energy(truth[at:][:turn], got[1-v][0][at:]); own < 3*other {
					t.Errorf("%d channels, at %d s: voice %d has %.3g in its own file and %.3g in the other", len(channels), at/rate, v, own, other)
				}
			}
		}
	}
}

// energy returns how much of the truth an estimate holds.
func energy(truth, estimate []float32) (sum float64) {
	for i, x := range truth {
		sum += float64(x * estimate[i])
	}
	return sum
}

func TestLoudnessDoesNotMatter(t *testing.T) {
	truth, left, right := stage(8000, 2, place{0.5, 0}, place{1.5, 0})
	for _, channels := range [][][]float32{{left}, {left, right}} {
		want, _ := separate(t, record(t, 8000, channels...), 2, speech.Options{})
		for _, gain := range []float64{0x1p-40, 0x1p15} {
			var scaled [][]float32
			for _, samples := range channels {
				scaled = append(scaled, voices.Scaled(samples, gain))
			}
			got, _ := separate(t, record(t, 8000, scaled...), len(truth), speech.Options{})
			requireClose(t, voices.Scaled(got[0][0], 1/gain), want[0][0], 1e-3)
		}
	}
}

func TestTwoCopiesOfOneChannel(t *testing.T) {
	man, _, mix := couple(8000, 3, 1)
	random, dithered := rand.New(rand.NewPCG(1, 1)), slices.Clone(mix)
	for i := range dithered {
		dithered[i] += (random.Float32() - random.Float32()) / (1 << 15)
	}
	for name, right := range map[string][]float32{"same": mix, "dithered": dithered, "inverted": voices.Scaled(mix, -1), "silent": voices.Scaled(mix, 0)} {
		t.Run(name, func(t *testing.T) {
			got, result := separate(t, record(t, 8000, mix, right), 2, speech.Options{})
			requireGain(t, got[0][0], man, mix, 6)
			if result.Microphones != 1 {
				t.Errorf("%d microphones were heard", result.Microphones)
			}
		})
	}
}

func TestThreadsDoNotMatter(t *testing.T) {
	_, left, right := stage(8000, 9, place{0.9, 2e-4}, place{1, -1e-4})
	for _, mix := range []*speech.Recording{record(t, 8000, left), record(t, 8000, left, right)} {
		one, oneResult := separate(t, mix, 2, speech.Options{Spectrogram: true, Runtime: ascfast.Runtime{Threads: 1}})
		three, threeResult := separate(t, mix, 2, speech.Options{Spectrogram: true, Runtime: ascfast.Runtime{Threads: 3}})
		if !reflect.DeepEqual(one, three) || !reflect.DeepEqual(oneResult, threeResult) {
			t.Errorf("with %d channels, the result depends on the threads", mix.Channels())
		}
	}
}

func TestSpectrogramShowsWhoSpeaksWhen(t *testing.T) {
	man, woman, _ := couple(8000, 24, 3)
	clear(man[len(man)/2:])
	clear(woman[:len(woman)/2])
	_, result := separate(t, record(t, 8000, voices.Mix(man, woman)), 2, speech.Options{Spectrogram: true})
	s := result.Spectrogram
	var powers [2][2]float32
	for column := range s.Columns {
		for bin := range s.Bins {
			for voice, power := range s.Powers(column, bin) {
				powers[2*column/s.Columns][voice] += power
			}
		}
	}
	if !(powers[0][0] > 10*powers[0][1] && powers[1][1] > 10*powers[1][0]) || s.TopHz != 4000 {
		t.Errorf("the halves have the powers %v, up to %g Hz", powers, s.TopHz)
	}
}

// Sound that is no speech may be refused, but must not give a fault or a sample that is no number.
func TestOddSounds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, sound := range map[string]func(i, channel int) float64{
		"noise":  func(int, int) float64 { return random.NormFloat64() },
		"tone":   func(i, c int) float64 { return math.Sin(0.2*float64(i) + float64(c)) },
		"offset": func(_, c int) float64 { return float64(1 + c) },
		"click":  func(i, c int) float64 { return float64(max(0, 1-(i-c)*(i-c))) },
	} {
		for _, length := range []int{1, 2, 300, 6000} {
			channels := [][]float32{make([]float32, length), make([]float32, length)}
			for i := range 2 * length {
				channels[i%2][i/2] = float32(sound(i/2, i%2))
			}
			for _, channels := range [][][]float32{channels[:1], channels} {
				sum, at := make([]float32, length), 0
				_, err := speech.Separate(t.Context(), record(t, 8000, channels...), 2, speech.Options{}, func(voice int, part [][]float32) error {
					copy(sum[at:], voices.Mix(part[0], sum[at:][:len(part[0])]))
					at += voice * len(part[0])
					return nil
				})
				if err == nil {
					requireClose(t, sum, channels[0], 1e-4)
				} else if !errors.Is(err, speech.ErrNoSpeech) {
					t.Errorf("%s, %d samples, %d channels: %v", name, length, len(channels), err)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	_, _, mix := couple(8000, 1, 1)
	broken := slices.Clone(mix)
	broken[4000] = float32(math.NaN())
	for _, c := range []struct {
		mix  *speech.Recording
		k    int
		opts speech.Options
		want string
	}{
		{record(t, 8000, mix), 3, speech.Options{}, "3 voices need two microphones"},
		{record(t, 8000, mix, mix), 3, speech.Options{}, "the same signal"},
		{record(t, 8000, mix, mix), 5, speech.Options{}, "from 2 to 4"},
		{record(t, 8000, mix), 1, speech.Options{}, "from 2 to 4"},
		{record(t, 8000, mix, broken), 2, speech.Options{}, "at 0.500 s in channel 2 is NaN"},
		{record(t, 8000, make([]float32, 8000)), 2, speech.Options{}, "silent"},
		{record(t, 8000, mix), 2, speech.Options{Weights: &speech.Weights{}}, "weights are empty"},
		{nil, 2, speech.Options{}, "no recording"},
	} {
		if _, err := speech.Separate(t.Context(), c.mix, c.k, c.opts, discard); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, want %q", err, c.want)
		}
	}
	if _, err := speech.NewRecording(8000, mix, mix[1:]); err == nil {
		t.Error("channels of two lengths were taken")
	}
}

func TestStopping(t *testing.T) {
	_, _, samples := couple(8000, 10, 1)
	mix, full := record(t, 8000, samples), errors.New("the disk is full")
	if _, err := speech.Separate(t.Context(), mix, 2, speech.Options{}, func(int, [][]float32) error { return full }); !errors.Is(err, full) {
		t.Errorf("the error is %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := speech.Separate(ctx, mix, 2, speech.Options{}, discard); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
