package dsp

import "math"

// Overlap is the number of frames that cover each sample.
const Overlap = 4

// WindowSize returns the size nearest to the wanted one, which is some hundreds
// or more, among those that have five significant bits. The [FFT] is quick on them.
func WindowSize(wanted float64) int {
	fraction, exponent := math.Frexp(wanted)
	return int(math.Ldexp(math.Round(32*fraction), exponent-5))
}

// Transform is the short-time Fourier transform under a Hann window. It keeps
// scratch memory, so each goroutine needs its own.
type Transform struct {
	Size, Hop     int
	fft           *FFT
	window, frame []float64
}

// NewTransform returns the transform for a size from [WindowSize].
func NewTransform(size int) *Transform {
	t := &Transform{size, size / Overlap, NewFFT(size), make([]float64, size), make([]float64, size)}
	for i := range t.window {
		t.window[i] = 0.5 - 0.5*math.Cos(2*math.Pi*float64(i)/float64(size))
	}
	return t
}

// Span returns the number of samples under so many consecutive frames.
func (t *Transform) Span(frames int) int { return (frames + Overlap - 1) * t.Hop }

// Forward returns the spectra of the frames that lie wholly within the samples.
// A sound has the same magnitudes at any size.
func (t *Transform) Forward(samples []float32) Spectrogram {
	s := NewGrid[complex64](len(samples)/t.Hop-Overlap+1, t.Size/2+1)
	scale := 1 / float64(t.Size)
	for frame := range s.Frames {
		for i, x := range samples[frame*t.Hop:][:t.Size] {
			t.frame[i] = float64(x) * t.window[i] * scale
		}
		row := s.Row(frame)
		for f, c := range t.fft.Forward(t.frame) {
			row[f] = complex64(c)
		}
	}
	return s
}

// AddInverse adds one frame's part of the signal to the start of dst.
func (t *Transform) AddInverse(dst []float32, spectrum []complex64) {
	// The squares of four overlapping Hann windows add up to 3/2.
	const gain = 2.0 / 3
	dst = dst[:t.Size]
	for i, x := range t.fft.Inverse(spectrum) {
		dst[i] += float32(x * t.window[i] * gain)
	}
}
