package dsp

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

func TestWindowSize(t *testing.T) {
	for wanted, want := range map[float64]int{512: 512, 705.6: 704, 2822.4: 2816, 3072: 3072} {
		if got := WindowSize(wanted); got != want {
			t.Errorf("the size for %g is %d, want %d", wanted, got, want)
		}
	}
}

func TestFFTMatchesGonum(t *testing.T) {
	for _, size := range []int{4, 60, 512, 704} {
		samples, fft := make([]float64, size), NewFFT(size)
		for i := range samples {
			samples[i] = float64(i * i % 7)
		}
		got, want := fft.Forward(samples), fourier.NewFFT(size).Coefficients(nil, samples)
		if !cmplxs.EqualApprox(got, want, 1e-9) {
			t.Fatalf("size %d: the coefficients are %v, want %v", size, got, want)
		}
		var spectrum []complex64
		for _, c := range want {
			spectrum = append(spectrum, complex64(c/complex(float64(size), 0)))
		}
		if back := fft.Inverse(spectrum); !floats.EqualApprox(back, samples, 1e-5) {
			t.Errorf("size %d: the samples come back as %v", size, back)
		}
	}
}

func BenchmarkForward(b *testing.B) {
	for _, size := range []int{2048, WindowSize(0.064 * 44100), WindowSize(0.128 * 48000)} {
		samples, coefficients, joined, general := make([]float64, size), make([]complex128, size/2+1), NewFFT(size), fourier.NewFFT(size)
		b.Run(fmt.Sprint("joined/", size), func(b *testing.B) {
			for b.Loop() {
				joined.Forward(samples)
			}
		})
		b.Run(fmt.Sprint("fourier.FFT/", size), func(b *testing.B) {
			for b.Loop() {
				general.Coefficients(coefficients, samples)
			}
		})
	}
}

func TestBlurIsTheMeanOfABox(t *testing.T) {
	p := NewGrid[float32](5, 7)
	for i := range p.Values {
		p.Values[i] = float32(i * i % 11)
	}
	for _, reach := range [][2]int{{0, 0}, {1, 2}, {9, 9}} {
		for at, got := range Blur(p, reach[0], reach[1]).Values {
			var sum, count float64
			for i, v := range p.Values {
				if down, across := i/p.Bins-at/p.Bins, i%p.Bins-at%p.Bins; max(down, -down) <= reach[0] && max(across, -across) <= reach[1] {
					sum, count = sum+float64(v), count+1
				}
			}
			if math.Abs(float64(got)-sum/count) > 1e-5 {
				t.Fatalf("reach %v, cell %d: %g, want %g", reach, at, got, sum/count)
			}
		}
	}
}

func TestDraw(t *testing.T) {
	weights := []float64{1, 0, 1, 8, 1, 1, 0}
	if picks, stands := Draw(weights, 5); !slices.Equal(picks, []int{0, 2, 3, 4, 5}) || stands[2] != 8 {
		t.Errorf("with room for all: %v, %v", picks, stands)
	}
	if picks, stands := Draw(weights, 4); !slices.Equal(picks, []int{2, 3, 4}) || !slices.Equal(stands, []float64{3, 6, 3}) {
		t.Errorf("with room for four: %v, %v", picks, stands)
	}
}
