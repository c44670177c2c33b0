package speech

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/speech/internal/dsp"
	"github.com/ascfast/ascfast/speech/internal/mono"
	"github.com/ascfast/ascfast/speech/internal/stereo"
)

const (
	// On one microphone a block lasts 4 s, its margins 0.5 s, and the sample 200 s at most.
	pitchBlock, pitchMargin, pitchSample = 256, 32, 48
	// On two, a block lasts under a second, and the sample about a minute at most.
	placeBlock, placeSample = 16, 96
)

// splitter is the voices of a recording, once they are found.
type splitter struct {
	blocks
	// open returns the function that splits a frame of the block. That sets
	// voices[v*channels+c] to the spectrum of channel c of voice v.
	open func(block) func(voices [][]complex64, frame int)
}

// findByPitch hears the recording as the sum of its channels at the given gains.
func (j *job) findByPitch(gains []float32) (splitter, error) {
	weights := j.opts.Weights
	if weights == nil {
		weights = DefaultWeights()
	}
	if err := weights.check(); err != nil {
		return splitter{}, err
	}
	separator, all := mono.NewSeparator(j.engine, weights.learned), j.newBlocks(mono.WindowSeconds, pitchBlock, pitchMargin)
	listen := func(b block) *mono.Stretch { return separator.Listen(downmix(b.spectra, gains), b.first) }
	heard, err := sample(j, all, pitchSample, func(b block) []*mono.Track { return listen(b).Tracks(b.lo, b.hi) })
	if err != nil {
		return splitter{}, err
	}
	voices, err := separator.Divide(slices.Concat(heard...), min(len(heard)*pitchBlock, all.frames()))
	if err != nil {
		return splitter{}, err
	}
	j.result.Microphones = 1
	for voice, hz := range voices.Pitches() {
		j.result.Voices[voice].Pitch = hz * all.binHz() * mono.WindowSeconds
	}
	return splitter{all, func(b block) func([][]complex64, int) {
		masks := voices.Masks(listen(b), b.lo-b.first, b.hi-b.first)
		return func(voices [][]complex64, frame int) {
			mask := masks.Row(frame - b.lo)
			for c, spectrum := range b.spectra {
				first, second := voices[c], voices[len(b.spectra)+c]
				for f, x := range spectrum.Row(frame - b.first) {
					share := mask[min(f, mono.Bins)]
					first[f] = complex(share*real(x), share*imag(x))
					second[f] = x - first[f]
				}
			}
		}
	}}, nil
}

// downmix returns the sum of the channels, in the band that pitch is heard in.
func downmix(spectra []dsp.Spectrogram, gains []float32) dsp.Spectrogram {
	sum := dsp.NewGrid[complex64](spectra[0].Frames, mono.Bins)
	for c, spectrum := range spectra {
		for i, x := range spectrum.Band(mono.Bins).Values {
			sum.Values[i] += complex(gains[c]*real(x), gains[c]*imag(x))
		}
	}
	return sum
}

// excerpts returns the sample of a recording with two channels, under a window of the given length.
func (j *job) excerpts(windowSeconds float64) (blocks, []stereo.Excerpt, error) {
	all := j.newBlocks(windowSeconds, placeBlock, 0)
	learned := min(all.bins(), int(stereo.LearnedHz/all.binHz()))
	excerpts, err := sample(j, all, placeSample, func(b block) stereo.Excerpt {
		return stereo.Excerpt{b.spectra[0].Band(learned), b.spectra[1].Band(learned)}
	})
	return all, excerpts, err
}

func (j *job) findByPlace() (splitter, error) {
	all, excerpts, err := j.excerpts(stereo.WindowSeconds)
	if err != nil {
		return splitter{}, err
	}
	k, points := len(j.result.Voices), stereo.ClearestPoints(excerpts, all.binHz())
	if gains, ok := points.OneSignal(); ok && k == 2 {
		return j.findByPitch(gains[:])
	} else if ok {
		return splitter{}, fmt.Errorf("both channels hold the same signal, in which only 2 voices can be told apart, not %d", k)
	}
	directions, err := j.locate(points)
	if err != nil {
		return splitter{}, err
	}
	misfit := points.Misfit(directions)
	if misfit > stereo.EchoMisfit {
		if all, excerpts, err = j.excerpts(stereo.RoomWindowSeconds); err != nil {
			return splitter{}, err
		}
	}
	filter, err := stereo.NewFilter(j.engine.Pool, excerpts, directions, misfit, all.bins(), all.binHz())
	return splitter{all, func(b block) func([][]complex64, int) {
		scratch := filter.NewFrame(all.bins())
		return func(voices [][]complex64, frame int) {
			scratch.Split(voices, b.spectra[0].Row(frame-b.first), b.spectra[1].Row(frame-b.first))
		}
	}}, err
}

// locate finds the voices' directions, and puts them in the result.
func (j *job) locate(points stereo.Points) ([]stereo.Direction, error) {
	k, rt := len(j.result.Voices), j.opts.Runtime
	rt.Progress = nil
	directions, err := points.Directions(j.engine.Pool.Context(), k, ascfast.Options{Runtime: rt})
	if errors.Is(err, stereo.ErrTooFewPlaces) {
		err = fmt.Errorf("%w: the sound does not come from %d places", ErrNoSpeech, k)
	}
	j.result.Microphones = 2
	for voice, d := range directions {
		const widestDB = 99
		j.result.Voices[voice] = Voice{Balance: max(-widestDB, min(widestDB, 20*math.Log10(math.Tan(d.Angle/2)))), Delay: d.Delay}
	}
	return directions, err
}
