package dsp

// Grid has a row for each frame of time, and a column for each bin of frequency.
type Grid[T any] struct {
	Frames, Bins int
	Values       []T
}

// Spectrogram is the short-time spectrum of one channel.
type Spectrogram = Grid[complex64]

// Plane is a real quantity over time and frequency.
type Plane = Grid[float32]

// NewGrid returns a grid of zeros.
func NewGrid[T any](frames, bins int) Grid[T] {
	return Grid[T]{frames, bins, make([]T, frames*bins)}
}

// Row returns a frame. Beyond either end, the nearest frame stands in.
func (g Grid[T]) Row(frame int) []T {
	return g.Values[min(max(frame, 0), g.Frames-1)*g.Bins:][:g.Bins]
}

// Band returns a copy with the given number of bins, cut off or filled with zeros at the top.
func (g Grid[T]) Band(bins int) Grid[T] {
	band := NewGrid[T](g.Frames, bins)
	for t := range g.Frames {
		copy(band.Row(t), g.Row(t))
	}
	return band
}

// Power returns the squared magnitude.
func Power(x complex64) float64 {
	re, im := float64(real(x)), float64(imag(x))
	return re*re + im*im
}

// Conj returns the complex conjugate.
func Conj(x complex64) complex64 { return complex(real(x), -imag(x)) }

// RunningMean sets dst[i] to the mean of the entries of src within reach of i. They must not overlap.
func RunningMean(dst, src []float32, reach int) {
	var sum float64
	count := min(reach, len(src))
	for _, v := range src[:count] {
		sum += float64(v)
	}
	whole := 1 / float64(2*reach+1)
	for i := range src {
		enters, leaves := i+reach < len(src), i > reach
		switch {
		case enters && leaves:
			sum += float64(src[i+reach]) - float64(src[i-reach-1])
			dst[i] = float32(sum * whole)
			continue
		case enters:
			sum, count = sum+float64(src[i+reach]), count+1
		case leaves:
			sum, count = sum-float64(src[i-reach-1]), count-1
		}
		dst[i] = float32(sum / float64(count))
	}
}

// Blur returns the mean over a box that reaches so many frames and bins each way.
func Blur(p Plane, frames, bins int) Plane {
	blurred, sums, means := NewGrid[float32](p.Frames, p.Bins), make([]float64, p.Bins), make([]float32, p.Bins)
	count := 0.0
	add := func(t int, sign float64) {
		if t < 0 || t >= p.Frames {
			return
		}
		count += sign
		for f, v := range p.Row(t) {
			sums[f] += sign * float64(v)
		}
	}
	for t := range frames {
		add(t, 1)
	}
	for t := range p.Frames {
		add(t+frames, 1)
		add(t-frames-1, -1)
		share := 1 / count
		for f, sum := range sums {
			means[f] = float32(sum * share)
		}
		RunningMean(blurred.Row(t), means, bins)
	}
	return blurred
}
