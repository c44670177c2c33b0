package stereo

import (
	"math"

	"github.com/ascfast/ascfast/speech/internal/dsp"
)

const (
	// activitySteps is how often a frame's shares and the voices' activity are estimated from each other.
	activitySteps = 3
	// activityHz is how far each way a voice's activity is averaged.
	activityHz = 400
	// leastActivity lets a voice that is absent from a band still take a bin that is clearly its own.
	leastActivity = 0.01
	powerSteps    = 2
)

// Frame is the scratch memory that splits one frame. Each goroutine needs its own.
type Frame struct {
	*Filter
	points              []stokes
	sums, activity      []float32
	likelihoods, shares dsp.Plane
}

// NewFrame returns the memory for frames of so many bins.
func (filter *Filter) NewFrame(bins int) *Frame {
	rows := func() dsp.Plane { return dsp.NewGrid[float32](len(filter.covariances), bins) }
	return &Frame{filter, make([]stokes, bins), make([]float32, bins), make([]float32, bins), rows(), rows()}
}

// share finds the probability that each voice dominates each bin. A voice that
// is active in nearby bins is the likelier, which ties the frequencies together.
func (x *Frame) share(left, right []complex64) {
	for f := range x.points {
		x.points[f], _ = stokesOf(left[f], right[f])
	}
	for voice, covariances := range x.covariances {
		likelihoods := x.likelihoods.Row(voice)
		for f, s := range x.points {
			r := covariances[f]
			misfit := 1 - r.dot(s)
			likelihoods[f] = float32((1 - r.dot(r)) / (misfit * misfit))
		}
	}
	copy(x.shares.Values, x.likelihoods.Values)
	x.normalize()
	for range activitySteps {
		for voice := range x.covariances {
			shares, likelihoods := x.shares.Row(voice), x.likelihoods.Row(voice)
			dsp.RunningMean(x.activity, shares, int(activityHz/x.binHz))
			for f, activity := range x.activity {
				shares[f] = (activity + leastActivity) * likelihoods[f]
			}
		}
		x.normalize()
	}
}

func (x *Frame) normalize() {
	clear(x.sums)
	for voice := range x.covariances {
		for f, share := range x.shares.Row(voice) {
			x.sums[f] += share
		}
	}
	for f, sum := range x.sums {
		x.sums[f] = 1 / sum
	}
	for voice := range x.covariances {
		shares := x.shares.Row(voice)
		for f, inverse := range x.sums {
			shares[f] *= inverse
		}
	}
}

// Split sets voices[2v] and voices[2v+1] to the two channels of voice v, by a Wiener
// filter. Unlike a mask, that can part two voices in one bin. The voices add up to the frame.
func (x *Frame) Split(voices [][]complex64, left, right []complex64) {
	x.share(left, right)
	sources := make([]source, len(x.covariances))
	for f, s := range x.points {
		for voice := range sources {
			sources[voice] = source{float64(x.shares.Values[voice*len(left)+f]), x.covariances[voice][f]}
		}
		if float64(f)*x.binHz < LearnedHz {
			for range powerSteps {
				fitPowers(sources, s)
			}
		}
		trace, m := covarianceOf(sources)
		scale := 1 / (trace*trace - m.dot(m))
		l, r := m.times(-1).apply(trace, complex128(left[f]), complex128(right[f]))
		for voice, s := range sources {
			a, b := s.times(scale*s.power).apply(scale*s.power, l, r)
			voices[2*voice][f], voices[2*voice+1][f] = complex64(a), complex64(b)
		}
	}
}

// source is one voice in one bin.
type source struct {
	power float64
	stokes
}

// covarianceOf returns that of the sources' sum, unscaled.
func covarianceOf(sources []source) (trace float64, sum stokes) {
	for _, s := range sources {
		trace, sum = trace+s.power, sum.plus(s.times(s.power))
	}
	return trace, sum
}

// fitPowers raises the Gaussian likelihood of a point x. With Σ the sum's covariance and R a
// source's, it multiplies that source's power by the root of xᴴΣ⁻¹RΣ⁻¹x / tr(Σ⁻¹R).
func fitPowers(sources []source, x stokes) {
	trace, m := covarianceOf(sources)
	determinant, along := trace*trace-m.dot(m), m.dot(x)
	whitenedTrace, whitened := trace*trace+m.dot(m)-2*trace*along, x.times(determinant).plus(m.times(2*(along-trace)))
	for i, s := range sources {
		sources[i].power *= math.Sqrt(max(1e-12, (whitenedTrace+s.dot(whitened))/(determinant*(trace-s.dot(m)))))
	}
}
