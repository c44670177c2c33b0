package speech

import "github.com/ascfast/ascfast/speech/internal/dsp"

const (
	// A Spectrogram has at most so many columns, and reaches about so high.
	spectrogramColumns = 1200
	spectrogramHz      = 4000
)

// Spectrogram is the power of each voice over time and frequency, reduced to the size of a picture.
type Spectrogram struct {
	// Columns divide the recording's duration evenly, and Bins the frequencies from 0 to TopHz.
	Columns, Bins int
	TopHz         float64

	voices int
	powers []float32
}

func newSpectrogram(b blocks, voices int) *Spectrogram {
	columns, bins := min(b.frames(), spectrogramColumns), int(spectrogramHz/b.binHz())
	return &Spectrogram{columns, bins, float64(bins) * b.binHz(), voices, make([]float32, columns*bins*voices)}
}

// Powers returns the power of each voice in one cell, in no particular unit.
func (s *Spectrogram) Powers(column, bin int) []float32 {
	return s.powers[(column*s.Bins+bin)*s.voices:][:s.voices:s.voices]
}

// measure adds the power of one channel of a voice to a column.
func (s *Spectrogram) measure(column []float32, voice int, spectrum []complex64) {
	for f, x := range spectrum[:s.Bins] {
		column[f*s.voices+voice] += float32(dsp.Power(x))
	}
}

// add puts in the columns of some of a recording's frames, from frame first on. A cell keeps its loudest.
func (s *Spectrogram) add(columns dsp.Plane, first, frames int) {
	for t := range columns.Frames {
		cells := s.powers[(first+t)*s.Columns/frames*columns.Bins:]
		for i, power := range columns.Row(t) {
			cells[i] = max(cells[i], power)
		}
	}
}
