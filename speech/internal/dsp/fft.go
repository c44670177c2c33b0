package dsp

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/dsp/fourier"
)

// FFT is the real Fourier transform of an even size. It keeps scratch memory, so each goroutine needs its own.
//
// It joins gonum's transforms of a power of two, at a cost that grows with the size's odd factor. That is
// faster than fourier.FFT (BenchmarkForward), which also slows severalfold at some depths of the stack.
type FFT struct {
	samples []float64
	// turns holds exp(-2πif/size), and doubleTurns their squares.
	turns, doubleTurns         []complex128
	part, packed, coefficients []complex128
}

// NewFFT returns the transform of so many samples.
func NewFFT(size int) *FFT {
	half := size / 2
	t := &FFT{samples: make([]float64, size), part: make([]complex128, half&-half), packed: make([]complex128, half), coefficients: make([]complex128, half+1)}
	for f := range half {
		turn := cmplx.Rect(1, -math.Pi*float64(f)/float64(half))
		t.turns, t.doubleTurns = append(t.turns, turn), append(t.doubleTurns, turn*turn)
	}
	return t
}

// Forward returns the coefficients of the samples. The next call overwrites them.
func (t *FFT) Forward(samples []float64) []complex128 {
	// Pairs of samples make complex numbers. Those are dealt into parts, whose spectra Horner's rule adds up.
	half, part := len(t.packed), t.part
	parts := half / len(part)
	clear(t.packed)
	for first := parts - 1; first >= 0; first-- {
		for i := range part {
			at := 2 * (first + i*parts)
			part[i] = complex(samples[at], samples[at+1])
		}
		fourier.CoefficientsRadix2(part)
		for lo := 0; lo < half; lo += len(part) {
			sums, turns := t.packed[lo:][:len(part)], t.doubleTurns[lo:][:len(part)]
			for f, c := range part {
				sums[f] = sums[f]*turns[f] + c
			}
		}
	}
	// Symmetry tells the spectrum of the even samples from that of the odd ones.
	for f := 1; f <= half/2; f++ {
		a, b := t.packed[f], t.packed[half-f]
		even := complex((real(a)+real(b))/2, (imag(a)-imag(b))/2)
		odd := complex((imag(a)+imag(b))/2, (real(b)-real(a))/2) * t.turns[f]
		t.coefficients[f], t.coefficients[half-f] = even+odd, cmplx.Conj(even-odd)
	}
	sum := t.packed[0]
	t.coefficients[0], t.coefficients[half] = complex(real(sum)+imag(sum), 0), complex(real(sum)-imag(sum), 0)
	return t.coefficients
}

// Inverse returns size times the samples that have these first coefficients, and zero for any others.
// The next call overwrites them.
//
// It goes by Hartley's transform, which is its own inverse and a rearranged forward one.
func (t *FFT) Inverse(spectrum []complex64) []float64 {
	clear(t.coefficients)
	for f, c := range spectrum {
		t.coefficients[f] = complex128(c)
	}
	t.hartley()
	t.Forward(t.samples)
	t.hartley()
	return t.samples
}

// hartley sets the samples to the real less the imaginary parts of the whole, symmetric spectrum.
func (t *FFT) hartley() {
	size := len(t.samples)
	t.samples[0], t.samples[size/2] = real(t.coefficients[0]), real(t.coefficients[size/2])
	for f := 1; f < size/2; f++ {
		c := t.coefficients[f]
		t.samples[f], t.samples[size-f] = real(c)-imag(c), real(c)+imag(c)
	}
}
