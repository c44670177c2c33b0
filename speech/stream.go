package speech

import (
	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/speech/internal/dsp"
)

// rendered is a block's part of each voice.
type rendered struct {
	lo, hi int
	// signals has channel c of voice v at v*channels+c. Their ends overlap the next block's.
	signals [][]float32
	energy  []float64
	// powers has a row for each frame, laid out as a column of a Spectrogram.
	powers dsp.Plane
}

// stream splits every block, and joins the blocks' signals where they overlap.
func (j *job) stream(s splitter, emit func(voice int, channels [][]float32) error) error {
	k, channels := len(j.result.Voices), j.mix.channels
	if j.opts.Spectrogram {
		j.result.Spectrogram = newSpectrogram(s.blocks, k)
	}
	parts, tails, energy := make([]rendered, j.engine.Pool.Threads()), make([][]float32, k*channels), make([]float64, k)
	err := j.engine.Pool.Ordered(s.count(), func(worker, i int) (err error) {
		parts[worker], err = j.render(s, worker, i)
		return err
	}, func(worker, i int) error {
		part := parts[worker]
		start, complete := (part.lo-dsp.Overlap+1)*s.hop(), (part.hi-part.lo)*s.hop()
		lo, hi := max(0, -start), min(complete, j.mix.length-start)
		for n, signal := range part.signals {
			j.engine.SIMD.AddScaled(signal[:len(tails[n])], tails[n], 1)
			tails[n], part.signals[n] = signal[complete:], signal[lo:hi:hi]
		}
		floats.Add(energy, part.energy)
		if j.opts.Spectrogram {
			j.result.Spectrogram.add(part.powers, part.lo, s.frames())
		}
		report(j.opts.Runtime, StageSeparate, i+1, s.count())
		for voice := range k {
			if err := emit(voice, part.signals[voice*channels:][:channels:channels]); err != nil {
				return err
			}
		}
		return nil
	})
	for voice, e := range energy {
		j.result.Voices[voice].Share = e / floats.Sum(energy)
	}
	return err
}

func (j *job) render(s splitter, worker, index int) (rendered, error) {
	b, err := s.read(worker, index)
	if err != nil {
		return rendered{}, err
	}
	k, channels, transform := len(j.result.Voices), j.mix.channels, s.transform(worker)
	part := rendered{lo: b.lo, hi: b.hi, signals: make([][]float32, k*channels), energy: make([]float64, k)}
	spectra := make([][]complex64, k*channels)
	for n := range spectra {
		spectra[n], part.signals[n] = make([]complex64, s.bins()), make([]float32, transform.Span(b.hi-b.lo))
	}
	picture := j.result.Spectrogram
	if picture != nil {
		part.powers = dsp.NewGrid[float32](b.hi-b.lo, k*picture.Bins)
	}
	split := s.open(b)
	for t := range b.hi - b.lo {
		split(spectra, b.lo+t)
		for n, spectrum := range spectra {
			voice := n / channels
			transform.AddInverse(part.signals[n][t*transform.Hop:], spectrum)
			var energy float64
			for _, x := range spectrum {
				energy += dsp.Power(x)
			}
			part.energy[voice] += energy
			if picture != nil {
				picture.measure(part.powers.Row(t), voice, spectrum)
			}
		}
	}
	return part, nil
}
