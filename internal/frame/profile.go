package frame

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// profile describes a column of a pilot. It does not heed the furthest values.
type profile struct {
	sorted []float64
	// low and high are the values that the furthest are pulled in to, and deviation is the standard deviation then.
	low, high, deviation float64
	// size is the spread that scaling divides by, and 0 for a constant column. It is the standard deviation
	// of a normal column, more for a heavy tail, less for two modes, and for a flag half its step.
	size float64
	// within is the standard deviation within the column's modes, and between the share of the variance between them.
	within, between float64
	// step is the usual distance between neighbouring values if they repeat, and otherwise 0.
	step     float64
	distinct int
	uneven   bool
	extent   float64
}

func profiles(pool *parallel.Pool, p pilot) ([]profile, error) {
	all := make([]profile, p.columns)
	return all, pool.Blocks(p.columns, max(2048/p.rows, 1), func(_, lo, hi int) {
		work := make([]float64, p.rows)
		for j := lo; j < hi; j++ {
			all[j] = newProfile(p.column(j), work)
		}
	})
}

// newProfile sorts and keeps values. Work is as long.
func newProfile(values, work []float64) profile {
	slices.Sort(values)
	n := len(values)
	c := profile{sorted: values, low: values[n/100], high: values[n-1-n/100], extent: extent(values)}
	body := values[n/20 : n-n/20]
	if width := body[len(body)-1] - body[0]; width > 0 {
		c.low, c.high = max(c.low, body[0]-width), min(c.high, body[len(body)-1]+width)
	}
	c.step, c.distinct, c.uneven = usualStep(values, work)
	if c.distinct == 1 {
		return c
	}
	c.size = usualDeparture(values, work) / 2
	if width := c.high - c.low; width > 0 && width <= math.MaxFloat64 {
		// A normal column's 1% and 99% quantiles are this many deviations apart, and its middle 90% deviates this much.
		const normalWidth, normalBody = 4.65, 0.79
		c.deviation = width * stat.PopStdDev(c.unit(work, values), nil)
		c.size = max(c.size, width*math.Sqrt(c.deviation/width/normalWidth))
		c.within, c.between = modes(c.unit(work, body), c.step/width)
		c.within *= width / normalBody
	}
	return c
}

// unit writes values to dst, pulled in and mapped to [0, 1], where their squares cannot overflow.
func (c profile) unit(dst, values []float64) []float64 {
	for i, x := range values {
		dst[i] = (min(max(x, c.low), c.high) - c.low) / (c.high - c.low)
	}
	return dst[:len(values)]
}

// usualDeparture returns the median distance from the median, among the values that differ from it.
func usualDeparture(sorted, work []float64) float64 {
	away := work[:0]
	for _, x := range sorted {
		if d := math.Abs(x - sorted[len(sorted)/2]); d > 0 {
			away = append(away, d)
		}
	}
	return median(away)
}

// usualStep returns the median gap between distinct values, or 0 unless at least half of them repeat:
// one pile among other values makes no lattice. They are uneven if most gaps are no multiples of it.
func usualStep(sorted, work []float64) (step float64, distinct int, uneven bool) {
	gaps, repeated := work[:0], 0
	for i, x := range sorted[1:] {
		if x > sorted[i] {
			gaps = append(gaps, x-sorted[i])
		} else if i == 0 || x > sorted[i-1] {
			repeated++
		}
	}
	if distinct = len(gaps) + 1; 2*repeated < distinct {
		return 0, distinct, false
	}
	step, regular := median(gaps), 0
	for _, gap := range gaps {
		if ratio := max(gap/step, step/gap); math.Abs(ratio-math.Round(ratio)) < 0.02 {
			regular++
		}
	}
	return step, distinct, 2*regular < len(gaps)
}

// median returns the lower median, and 0 for no values. It reorders them.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	return kernel.Select(values, (len(values)-1)/2)
}

// modes cuts sorted values at the valleys of their density. It returns the
// standard deviation within the parts, and the share of the variance between them.
// The density is read from spacings, which a lattice's step is added to, as its gaps are no valleys.
func modes(sorted []float64, step float64) (within, between float64) {
	window := max(len(sorted)/24, 10)
	depth := math.Exp(valleyDeviations / math.Sqrt(float64(window)))
	var squares float64
	start, valley := 0, 0
	peak, widest := math.Inf(1), 0.0
	closePart := func(end int) {
		squares += float64(end-start) * stat.PopVariance(sorted[start:end], nil)
		start = end
	}
	for i := 0; i+window < len(sorted); i++ {
		switch spacing := sorted[i+window] - sorted[i] + step; {
		case widest > depth*max(peak, spacing) && i > valley:
			closePart(afterWidestGap(sorted, max(valley, start), valley+window))
			peak, widest = spacing, 0
		case spacing < peak && widest <= depth*peak:
			peak, widest = spacing, 0
		case spacing > widest:
			widest, valley = spacing, i
		}
	}
	closePart(len(sorted))
	variance, total := squares/float64(len(sorted)), stat.PopVariance(sorted, nil)
	if total == 0 {
		return 0, 0
	}
	return math.Sqrt(variance), max(1-variance/total, 0)
}

// afterWidestGap returns the place in (lo, hi] of the value that is furthest from the one before.
func afterWidestGap(sorted []float64, lo, hi int) int {
	best := hi
	for i := lo + 1; i < hi; i++ {
		if sorted[i]-sorted[i-1] > sorted[best]-sorted[best-1] {
			best = i
		}
	}
	return best
}
