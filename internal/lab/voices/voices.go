package voices

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
)

// Speaker is a source of vowels.
type Speaker struct {
	// Pitch is the middle of the voice, in Hz.
	Pitch float64
	// Tract scales the formants: about 1 for a man, and 1.2 for a woman.
	Tract float64
	Seed  uint64
}

// Man and Woman return typical speakers.
func Man(seed uint64) Speaker   { return Speaker{110, 1, seed} }
func Woman(seed uint64) Speaker { return Speaker{215, 1.2, seed + 1<<32} }

// topHz keeps the harmonics below the Nyquist frequency of every rate, so that all rates give the same sound.
const topHz = 3800

// syllable is a vowel whose pitch glides. Times are in seconds.
type syllable struct {
	start, length, pitch, glide, gain float64
	formants                          [3]float64
}

// Say returns syllables with short pauses between them, beginning delay seconds late, which may be a part of a sample.
func (s Speaker) Say(rate int, seconds, delay float64) []float32 {
	random, samples := rand.New(rand.NewPCG(s.Seed, 0)), make([]float32, int(seconds*float64(rate)))
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*random.Float64() }
	for start := between(0.01, 0.1); start < seconds; {
		v := syllable{
			start: start + delay, length: between(0.15, 0.35), gain: between(0.03, 0.06),
			pitch: s.Pitch * between(0.88, 1.12), glide: between(-0.15, 0.15),
			formants: [3]float64{s.Tract * between(300, 750), s.Tract * between(900, 2100), s.Tract * between(2300, 2900)},
		}
		v.addTo(samples, float64(rate))
		start += v.length + between(0.02, 0.15)
	}
	return samples
}

func (v syllable) addTo(samples []float32, rate float64) {
	var harmonics []float64
	for hz := v.pitch; hz*(1+max(0, v.glide)) < topHz; hz += v.pitch {
		amplitude := v.pitch / hz
		for _, formant := range v.formants {
			amplitude += 4 * math.Sqrt(v.pitch/hz) / (1 + (hz-formant)*(hz-formant)/(100*100))
		}
		harmonics = append(harmonics, v.gain*amplitude/2)
	}
	for i := max(0, int(math.Ceil(v.start*rate))); i < min(len(samples), int((v.start+v.length)*rate)); i++ {
		t := float64(i)/rate - v.start
		fundamental := cmplx.Rect(1, 2*math.Pi*v.pitch*t*(1+v.glide*t/(2*v.length)))
		var sum float64
		phase := fundamental
		for _, amplitude := range harmonics {
			sum, phase = sum+amplitude*imag(phase), phase*fundamental
		}
		samples[i] += float32(sum * math.Sqrt(math.Abs(math.Sin(math.Pi*t/v.length))))
	}
}

// Scaled returns a copy at another gain.
func Scaled(signal []float32, gain float64) []float32 {
	scaled := make([]float32, len(signal))
	for i, x := range signal {
		scaled[i] = float32(gain * float64(x))
	}
	return scaled
}

// Mix returns the sum of signals of one length.
func Mix(signals ...[]float32) []float32 {
	sum := make([]float32, len(signals[0]))
	for _, signal := range signals {
		for i, x := range signal {
			sum[i] += x
		}
	}
	return sum
}

// SDR returns the scale-invariant ratio of signal to distortion, in decibels.
func SDR(estimate, truth []float32) float64 {
	var both, ofEstimate, ofTruth float64
	for i, x := range truth {
		e, t := float64(estimate[i]), float64(x)
		both, ofEstimate, ofTruth = both+e*t, ofEstimate+e*e, ofTruth+t*t
	}
	signal := both * both / ofTruth
	return 10 * math.Log10(signal/max(ofEstimate-signal, 1e-14*ofEstimate))
}
