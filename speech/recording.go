package speech

import (
	"errors"
	"fmt"
	"math"

	"github.com/ascfast/ascfast/speech/internal/dsp"
)

// The sample rates that are taken, in Hz.
const (
	MinRate = 8_000
	MaxRate = 384_000
)

// loudestSample lies far above any sound, and keeps powers within float32.
const loudestSample = 1e12

// Recording is sound in one or two channels, which can be read from any place
// and by several goroutines at once. Full scale is ±1.
type Recording struct {
	rate, channels, length int
	format                 sampleFormat
	// missing is the number of samples that a file's header promises and the file lacks.
	missing int
	// load fills each channel from the given sample on. It is asked only for samples that exist.
	load func(channels [][]float32, first int) error
}

// NewRecording returns a recording of one or two channels of equal length. It copies nothing.
func NewRecording(rate int, channels ...[]float32) (*Recording, error) {
	r := &Recording{rate: rate, channels: len(channels), format: sampleFormat{32, true}, load: func(dst [][]float32, first int) error {
		for c, channel := range channels {
			copy(dst[c], channel[first:])
		}
		return nil
	}}
	for c, channel := range channels {
		if r.length = len(channels[0]); len(channel) != r.length {
			return nil, fmt.Errorf("channel %d has %d samples, and the first has %d", c+1, len(channel), r.length)
		}
	}
	return r.checked()
}

func (r *Recording) checked() (*Recording, error) {
	switch {
	case r.channels < 1 || r.channels > 2:
		return nil, fmt.Errorf("the recording has %d channels; keep one or two", r.channels)
	case r.rate < MinRate || r.rate > MaxRate:
		return nil, fmt.Errorf("the sample rate is %d Hz; it must be from %d to %d", r.rate, MinRate, MaxRate)
	case r.length == 0:
		return nil, errors.New("the recording has no samples")
	}
	return r, nil
}

// Rate returns the number of samples in a second.
func (r *Recording) Rate() int { return r.rate }

// Channels returns 1 or 2.
func (r *Recording) Channels() int { return r.channels }

// Len returns the number of samples in each channel.
func (r *Recording) Len() int { return r.length }

// Seconds returns the duration.
func (r *Recording) Seconds() float64 { return r.seconds(r.length) }

func (r *Recording) seconds(samples int) float64 { return float64(samples) / float64(r.rate) }

// read returns count samples of each channel. Those before the start and past the end are zero.
func (r *Recording) read(first, count int) ([][]float32, error) {
	channels, inside := make([][]float32, r.channels), make([][]float32, r.channels)
	lo, hi := max(first, 0), min(first+count, r.length)
	for c := range channels {
		if channels[c] = make([]float32, count); lo < hi {
			inside[c] = channels[c][lo-first : hi-first]
		}
	}
	if lo >= hi {
		return channels, nil
	}
	if err := r.load(inside, lo); err != nil {
		return nil, err
	}
	for c, channel := range inside {
		for i, x := range channel {
			if !(math.Abs(float64(x)) <= loudestSample) {
				return nil, fmt.Errorf("the sample at %.3f s in channel %d is %g, which is no sound", r.seconds(lo+i), c+1, x)
			}
		}
	}
	return channels, nil
}

// spectra returns frames [lo, hi) of each channel. Frame 0 is the first that touches the recording.
func (r *Recording) spectra(t *dsp.Transform, lo, hi int) ([]dsp.Spectrogram, error) {
	channels, err := r.read((lo-dsp.Overlap+1)*t.Hop, t.Span(hi-lo))
	spectra := make([]dsp.Spectrogram, len(channels))
	for c, samples := range channels {
		spectra[c] = t.Forward(samples)
	}
	return spectra, err
}
