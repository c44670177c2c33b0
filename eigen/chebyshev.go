package eigen

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
)

// filter is a Chebyshev polynomial that is 1 at lower and small from cut to upper.
type filter struct{ lower, cut, upper float64 }

// rate returns the logarithm of what each degree gains for an eigenvalue, against those past the cut.
func (f filter) rate(value float64) float64 {
	return math.Acosh(1 + 2*max(f.cut-value, 0)/(f.upper-f.cut))
}

// maxDegree returns the degree past which the lowest eigenvectors would swamp
// the others in the precision T. Ritz vectors hold little of them, and bear more than noise.
func maxDegree[T linalg.Float](f filter, ritzVectors bool) float64 {
	digits := 0.55
	if ritzVectors {
		digits = 0.85
	}
	return max(1, -digits*math.Log(roundoff[T]())/f.rate(f.lower))
}

// recurrence returns the steps of the polynomial of the given degree.
func recurrence[T linalg.Float](f filter, degree int) []simd.Step[T] {
	centre, radius := (f.upper+f.cut)/2, (f.upper-f.cut)/2
	at := (centre - f.lower) / radius
	// ratio is Tₖ₋₁(at) / Tₖ(at).
	ratio := 1 / at
	steps := append(make([]simd.Step[T], 0, degree), simd.Step[T]{A: T(-ratio / radius), X: T(ratio * centre / radius)})
	for len(steps) < degree {
		next := 1 / (2*at - ratio)
		steps = append(steps, simd.Step[T]{A: T(-2 * next / radius), X: T(2 * next * centre / radius), Z: T(-ratio * next)})
		ratio = next
	}
	return steps
}

// chebyshev is subspace iteration with a polynomial filter (Zhou and Saad, 2007).
type chebyshev struct {
	count     int
	tolerance float64
	// scale returns what the residual of pair j is measured against.
	scale func(values []float64, j int) float64
	// filter is the first one to apply. Its upper end may be a guess.
	filter
	// bound is above every eigenvalue.
	bound float64
	// budget limits the total degree.
	budget float64
}

const (
	// passDegree is the most that one filter applies before the cut is looked at again.
	passDegree = 300
	// leastGap is the narrowest relative gap across which a filter of that degree gains tenfold.
	leastGap = 2.5e-5
	// passCost is roughly the degree that costs as much as a Rayleigh-Ritz step.
	passCost = 8
)

// runChebyshev improves the block until it meets the goal, or is seen to need
// more than the budget or the precision allows. It returns the residual.
func runChebyshev[T linalg.Float](b *block[T], c chebyshev) (float64, error) {
	degree, highest := math.Inf(1), c.upper
	for first := true; ; first = false {
		degree = math.Ceil(min(degree, maxDegree[T](c.filter, !first), passDegree))
		c.budget -= degree + passCost
		if err := b.recur(recurrence[T](c.filter, int(degree)), !first); err != nil {
			return 0, err
		}
		if err := b.rayleighRitz(); err != nil {
			return 0, err
		}
		residuals, err := b.residuals()
		if err != nil {
			return 0, err
		}
		for j := range c.count {
			residuals[j] /= c.scale(b.values, j)
		}
		worst := slices.Max(residuals[:c.count])
		// A sound filter lowers the Ritz values; one that ends too low draws in the top of the spectrum.
		previous := highest
		highest = b.values[len(b.values)-1]
		if c.upper < c.bound && highest > previous+0.02*(previous-c.lower) {
			c.upper = c.bound
			continue
		}
		if worst <= c.tolerance {
			return worst, nil
		}
		c.adapt(b.values)
		degree = c.degreeNeeded(residuals, b.values)
		if degree > c.budget || c.belowNoise(b.values, roundoff[T]()) {
			return worst, nil
		}
	}
}

// adapt moves the filter to the Ritz values.
func (c *chebyshev) adapt(values []float64) {
	c.lower = values[0]
	last, top := values[c.count-1], values[len(values)-1]
	c.upper = max(c.upper, top+1e-9*(c.bound-c.lower))
	// Equal eigenvalues may fill the block, and the cut must stay clear of the wanted ones.
	c.cut = max(top, last+max(0.05*min(last-c.lower, c.upper-last), leastGap*(c.upper-last)))
}

// degreeNeeded predicts the degree that brings every relative residual within the tolerance.
func (c *chebyshev) degreeNeeded(residuals, values []float64) float64 {
	// Large residuals mean that the values will still fall, and the rates with them.
	degree, caution := 2.0, min(2+30*math.Pow(slices.Max(residuals[:c.count]), 3), 30)
	for j, residual := range residuals[:c.count] {
		if residual > c.tolerance {
			degree = max(degree, math.Acosh(caution*residual/c.tolerance)/c.rate(values[j]))
		}
	}
	return degree
}

// belowNoise reports whether the goal asks for a residual that rounding would hide.
func (c *chebyshev) belowNoise(values []float64, roundoff float64) bool {
	return c.tolerance*c.scale(values, c.count-1) < roundoff*(c.upper-c.lower)
}
