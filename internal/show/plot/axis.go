package plot

import (
	"math"
	"strconv"
)

// Axis describes one direction of a chart.
type Axis struct {
	Label string
	// Log spaces powers of ten evenly. Values that are not positive are left out.
	Log bool
	// Whole puts ticks only on whole numbers.
	Whole bool
}

// scale maps the values of an axis to the canvas.
type scale struct {
	Axis
	// lo and hi are the ends of the range, as logarithms on a log axis.
	lo, hi float64
	// from and to are where those ends lie on the canvas.
	from, to float64
}

type tick struct {
	value float64
	label string
}

func newScale(axis Axis) *scale { return &scale{Axis: axis, lo: math.Inf(1), hi: math.Inf(-1)} }

// shows reports whether a value has a place on the axis.
func (s *scale) shows(v float64) bool {
	return !math.IsNaN(v) && !math.IsInf(v, 0) && (v > 0 || !s.Log)
}

func (s *scale) transform(v float64) float64 {
	if s.Log {
		return math.Log10(v)
	}
	return v
}

// include widens the range to hold the values.
func (s *scale) include(values ...float64) {
	for _, v := range values {
		if s.shows(v) {
			s.lo, s.hi = min(s.lo, s.transform(v)), max(s.hi, s.transform(v))
		}
	}
}

// pad adds a margin to the range, and gives a range of one value or none some width.
func (s *scale) pad(share float64) {
	if s.lo > s.hi {
		s.lo, s.hi = 0, 1
	}
	margin := share*s.hi - share*s.lo
	if size := math.Abs(s.hi); s.hi-s.lo <= 1e-12*size {
		margin = max(size/10, 0.5)
	}
	s.lo, s.hi = s.lo-margin, s.hi+margin
}

// at returns the place of a value. Values beyond the range land on its ends.
func (s *scale) at(v float64) float64 {
	share := 0.0
	if s.shows(v) {
		share = min(1, max(0, (s.transform(v)/2-s.lo/2)/(s.hi/2-s.lo/2)))
	}
	return s.from + share*(s.to-s.from)
}

// ticks returns about count round values within the range.
func (s *scale) ticks(count float64) []tick {
	if !s.Log {
		return linearTicks(s.lo, s.hi, count, s.Whole)
	}
	decades := s.hi - s.lo
	if decades < 0.8 {
		return linearTicks(math.Pow(10, s.lo), math.Pow(10, s.hi), count, s.Whole)
	}
	factors := []float64{1}
	if 3*decades <= 1.5*count {
		factors = []float64{1, 2, 5}
	}
	var ticks []tick
	for power := math.Floor(s.lo); power <= s.hi; power += math.Ceil(decades / (1.5 * count)) {
		for _, factor := range factors {
			if place := power + math.Log10(factor); place >= s.lo && place <= s.hi {
				v := factor * math.Pow(10, power)
				ticks = append(ticks, tick{v, tickLabel(v, v)})
			}
		}
	}
	return ticks
}

func linearTicks(lo, hi, count float64, whole bool) []tick {
	step := roundStep(hi/count - lo/count)
	if whole {
		step = max(step, 1)
	}
	var ticks []tick
	for i := range int(2*count) + 2 {
		if v := (math.Ceil(lo/step) + float64(i)) * step; v <= hi {
			ticks = append(ticks, tick{v, tickLabel(v, step)})
		}
	}
	return ticks
}

// roundStep returns the 1, 2 or 5 times a power of ten that is nearest to a step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if step <= 1.5*factor*power {
			return factor * power
		}
	}
	return 10 * power
}

// tickLabel writes a value with the digits that tell it from one a step away.
func tickLabel(v, step float64) string {
	size := math.Abs(v)
	if size < step/2 {
		return "0"
	}
	digits := int(math.Floor(math.Log10(size)+1e-9)-math.Floor(math.Log10(step)+1e-9)) + 1
	switch {
	case size >= 1e12:
	case size >= 1e9 && step >= 1e8:
		return tickLabel(v/1e9, step/1e9) + "G"
	case size >= 1e6 && step >= 1e5:
		return tickLabel(v/1e6, step/1e6) + "M"
	case size >= 1e3 && step >= 1e3:
		return tickLabel(v/1e3, step/1e3) + "k"
	case step >= 1:
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', digits, 64)
}
