package mono

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/speech/internal/dsp"
	"github.com/ascfast/ascfast/speech/internal/network"
)

const (
	// ExcerptFrames is the length of the mixtures that are learned from: three seconds.
	ExcerptFrames = 188
	// levelRangeDB is the most that one voice of a mixture is louder than the other.
	levelRangeDB = 9
	// turnTaking is the share of the mixtures in which one voice follows the other.
	turnTaking  = 0.2
	pitchEpochs = 12
	maskEpochs  = 16
	// binsPerMixture is the number of examples that the mask network gets from a mixture.
	binsPerMixture = 700
	// usualMiss is about the mean squared error of the shares alone, taken as a mask.
	usualMiss = 0.1
)

// ErrNoSpeech is the error of recordings in which too little has a pitch.
var ErrNoSpeech = errors.New("no voices were found")

// Lesson is what [Learn] learns from.
type Lesson struct {
	// Pair returns ExcerptFrames frames of each of two speakers. Several goroutines call it at once.
	Pair func(random *rand.Rand) ([2]dsp.Spectrogram, error)
	// Mixtures is the number that the mask is learned from. The earlier stages need fewer.
	Mixtures int
	Seed     uint64
	// Progress is told each time that one of so many stages ends.
	Progress func(done, stages int)
}

// mixture is two voices, and their sum with some noise.
type mixture struct {
	voices [2]dsp.Spectrogram
	sum    dsp.Spectrogram
	random *rand.Rand
}

// Learn trains the pitch network, then the cues' weights on the tracks that it
// finds, then the mask network on the votes that those give.
func Learn(e linalg.Engine, l Lesson) (w Weights, err error) {
	const stages = 3
	s, random := NewSeparator(e, w), rand.New(rand.NewPCG(l.Seed, math.MaxUint64))
	l.Progress(0, stages)
	examples, err := collect(e, l, 0, 1+l.Mixtures/3, s.pitchExamples)
	if err != nil {
		return w, err
	}
	if s.weights.Pitch, err = network.Train(e, examples, pitchEpochs, random); err != nil {
		return w, err
	}
	l.Progress(1, stages)
	graphs, err := collect(e, l, 1, 1+2*l.Mixtures/3, s.labelledGraph)
	if err != nil {
		return w, err
	}
	if s.weights.Cues, err = s.learnCues(graphs, random); err != nil {
		return w, err
	}
	l.Progress(2, stages)
	if examples, err = collect(e, l, 2, l.Mixtures, s.maskExamples); err != nil {
		return w, err
	}
	s.weights.Mask, err = network.Train(e, examples, maskEpochs, random)
	return s.weights, err
}

// collect joins the examples that each of count new mixtures gives.
func collect[T any](e linalg.Engine, l Lesson, stage, count int, examples func(mixture) ([]T, error)) ([]T, error) {
	parts := make([][]T, count)
	err := e.Pool.Try(count, func(_, i int) error {
		random := rand.New(rand.NewPCG(l.Seed, uint64(stage)<<32|uint64(i)))
		voices, err := l.Pair(random)
		if err != nil {
			return err
		}
		if m, ok := mix(voices, random); ok {
			parts[i], err = examples(m)
		}
		return err
	})
	all := slices.Concat(parts...)
	if err == nil && len(all) == 0 {
		err = ErrNoSpeech
	}
	return all, err
}

// mix fails if a voice is silent. Weights that have met only equal levels fail on others, so the levels vary.
func mix(voices [2]dsp.Spectrogram, random *rand.Rand) (m mixture, ok bool) {
	m = mixture{sum: dsp.NewGrid[complex64](ExcerptFrames, Bins), random: random}
	noise := math.Pow(10, -(20+50*random.Float64())/20)
	for i := range m.sum.Values {
		m.sum.Values[i] = complex(float32(noise*(2*random.Float64()-1)), float32(noise*(2*random.Float64()-1)))
	}
	turn := ExcerptFrames/5 + random.IntN(3*ExcerptFrames/5)
	takeTurns := random.Float64() < turnTaking
	for v, voice := range voices {
		m.voices[v] = voice.Band(Bins)
		values, power := m.voices[v].Values, 0.0
		for _, x := range values {
			power += dsp.Power(x)
		}
		if power == 0 {
			return m, false
		}
		gain := complex(math.Pow(10, levelRangeDB*random.Float64()/20)/math.Sqrt(power/float64(len(values))), 0)
		for i, x := range values {
			if takeTurns && (i/Bins < turn) == (v == 0) {
				x = 0
			}
			values[i] = complex64(gain * complex128(x))
			m.sum.Values[i] += values[i]
		}
	}
	return m, true
}

// idealMask returns the first voice's share of each bin: the real gain from 0 to 1 that errs least.
func (m mixture) idealMask() dsp.Plane {
	mask := dsp.NewGrid[float32](ExcerptFrames, Bins)
	for i, first := range m.voices[0].Values {
		both := first + m.voices[1].Values[i]
		mask.Values[i] = 0.5
		if power := dsp.Power(both); power > 0 {
			mask.Values[i] = max(0, min(1, float32(float64(real(first*dsp.Conj(both)))/power)))
		}
	}
	return mask
}

// maskExamples draws bins by their loudness, with the votes that the cut really gives, so that the network learns how far to trust them.
func (s *Separator) maskExamples(m mixture) (examples []network.Example, err error) {
	heard := s.Listen(m.sum, 0)
	voices, err := s.Divide(heard.tracks, heard.frames)
	if errors.Is(err, ErrNoSpeech) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	ideal, votes := m.idealMask(), voices.votes(heard.tracks)
	var agreement float64
	for i, lead := range heard.leads(ideal) {
		agreement += lead * votes[i] * heard.tracks[i].mass
	}
	features, frame := newMaskFeatures(heard, votes, voices.ranges), -1
	weights := make([]float64, len(ideal.Values))
	var miss, total float64
	for i, x := range m.sum.Values {
		if agreement < 0 {
			ideal.Values[i] = 1 - ideal.Values[i]
		}
		amplitude := math.Sqrt(dsp.Power(x))
		weights[i] = amplitude * math.Sqrt(amplitude)
		rough := (1 + features.claims[0].planes[share].Values[i] - features.claims[1].planes[share].Values[i]) / 2
		miss, total = miss+weights[i]*float64((rough-ideal.Values[i])*(rough-ideal.Values[i])), total+weights[i]
	}
	// Quality is heard in decibels, so an error counts the more, the less else is wrong with its mixture.
	count := int(binsPerMixture * usualMiss / max(miss/total, usualMiss/3))
	picks, stands := dsp.Draw(weights, count)
	for i, pick := range picks {
		if pick/Bins != frame {
			frame = pick / Bins
			features.of(frame)
		}
		example := network.NewExample(features.values, Bins, pick%Bins, ideal.Values[pick])
		for range int(stands[i]/total*float64(count) + 0.5) {
			examples = append(examples, example)
		}
	}
	return examples, nil
}
