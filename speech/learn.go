package speech

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/speech/internal/dsp"
	"github.com/ascfast/ascfast/speech/internal/mono"
)

const (
	// DefaultMixtures takes about a minute of one core. Time and memory grow in proportion.
	DefaultMixtures = 1200
	// MaxMixtures takes about 10 GB.
	MaxMixtures = 20_000
	// stretchOctaves is the most that an excerpt is sped up or slowed down, which makes new voices of the given ones.
	stretchOctaves = 0.2
)

// LearnOptions tunes [Learn].
type LearnOptions struct {
	// Mixtures is the number that are made to learn from: [DefaultMixtures] if zero.
	Mixtures int
	Seed     uint64
	ascfast.Runtime
}

// Learn returns weights for one microphone. It takes the recordings of each of
// two or more speakers, alone and without noise, and mixes excerpts of them. Of two channels it hears the sum.
func Learn(ctx context.Context, speakers [][]*Recording, opts LearnOptions) (weights *Weights, err error) {
	defer parallel.Recover(&err)
	if len(speakers) < 2 {
		return nil, fmt.Errorf("learning needs at least 2 speakers, and has %d", len(speakers))
	}
	for i, recordings := range speakers {
		if len(recordings) == 0 || slices.ContainsFunc(recordings, func(r *Recording) bool { return CheckVoices(r, 2) != nil }) {
			return nil, fmt.Errorf("speaker %d lacks a recording", i+1)
		}
	}
	if opts.Mixtures < 0 || opts.Mixtures > MaxMixtures {
		return nil, &ascfast.OptionError{Option: "mixtures", Problem: fmt.Sprintf("must be from 1 to %d, not %d", MaxMixtures, opts.Mixtures)}
	}
	engine, err := newEngine(ctx, opts.Runtime)
	if err != nil {
		return nil, err
	}
	learned, err := mono.Learn(engine, mono.Lesson{
		Mixtures: cmp.Or(opts.Mixtures, DefaultMixtures),
		Seed:     opts.Seed,
		Progress: func(done, stages int) { report(opts.Runtime, StageLearn, done, stages) },
		Pair: func(random *rand.Rand) (pair [2]dsp.Spectrogram, err error) {
			first := random.IntN(len(speakers))
			second := (first + 1 + random.IntN(len(speakers)-1)) % len(speakers)
			for i, speaker := range [2]int{first, second} {
				which := random.IntN(len(speakers[speaker]))
				if pair[i], err = speakers[speaker][which].excerpt(random); err != nil {
					return pair, &RecordingError{speaker, which, err}
				}
			}
			return pair, nil
		},
	})
	if err != nil {
		return nil, err
	}
	return &Weights{learned}, nil
}

// RecordingError is a fault in one of the recordings that [Learn] was given.
type RecordingError struct {
	// Speaker and Recording count from 0. The message counts from 1.
	Speaker, Recording int
	Err                error
}

func (e *RecordingError) Error() string {
	return fmt.Sprintf("speaker %d, recording %d: %v", e.Speaker+1, e.Recording+1, e.Err)
}

func (e *RecordingError) Unwrap() error { return e.Err }

// excerpt may hang over an end by a fifth, so that a voice is at times alone.
// A window of another length, taken for the usual one, changes the voice's speed.
func (r *Recording) excerpt(random *rand.Rand) (dsp.Spectrogram, error) {
	const overhang = mono.ExcerptFrames / 5
	t := dsp.NewTransform(dsp.WindowSize(mono.WindowSeconds * float64(r.rate) * math.Exp2(stretchOctaves*(2*random.Float64()-1))))
	first := random.IntN(max(1, r.length/t.Hop-mono.ExcerptFrames+2*overhang)) - overhang
	spectra, err := r.spectra(t, first, first+mono.ExcerptFrames)
	if err != nil {
		return dsp.Spectrogram{}, err
	}
	return downmix(spectra, []float32{1, 1}), nil
}
