package stereo

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/speech/internal/dsp"
)

const (
	// Voices overlap less in a short window, but only a long one takes in a room's echoes.
	WindowSeconds, RoomWindowSeconds = 0.128, 0.192
	// pointCount is the number of the spectrogram's points that are clustered.
	pointCount = 2000
	// Points come from the band that carries speech, and that even a telephone passes cleanly.
	lowestHz, highestHz = 100, 3600
	// tileBins is the run of bins that gives one point at most, so that one loud sound cannot give them all.
	tileBins = 12
	// The channels are copies of one signal if all points, but for this share of their
	// amplitude, lie within the misfit alike of one balance. The rest is each channel's own noise.
	noiseShare, alike = 0.005, 1e-3
)

// Excerpt is the same frames of the left and of the right channel.
type Excerpt [2]dsp.Spectrogram

// point is a bin of a frame in which one voice seems to stand alone.
type point struct {
	stokes
	hz, amplitude, merit float64
}

// Points are the clearest points of a recording.
type Points []point

// ClearestPoints prefers points that agree with their neighbours, then those that
// are loud, and those that lie high, where a delay turns the phase most.
func ClearestPoints(excerpts []Excerpt, binHz float64) (points Points) {
	keepBest := func() {
		slices.SortFunc(points, func(a, b point) int { return cmp.Compare(b.merit, a.merit) })
		points = points[:min(len(points), pointCount)]
	}
	var least float64
	for _, e := range excerpts {
		for t := range e[0].Frames {
			for tile := range slices.Chunk(e.points(t, binHz), tileBins) {
				if best := slices.MaxFunc(tile, func(a, b point) int { return cmp.Compare(a.merit, b.merit) }); best.merit > least {
					points = append(points, best)
				}
			}
			if len(points) > 2*pointCount {
				keepBest()
				least = points[pointCount-1].merit
			}
		}
	}
	keepBest()
	return points
}

// points rates the bins of a frame by their coherence over three frames and three bins.
func (e Excerpt) points(t int, binHz float64) []point {
	lo, hi := int(lowestHz/binHz), int(highestHz/binHz)
	points, sums, powers := make([]point, hi+1), make([]stokes, hi+1), make([]float64, hi+1)
	for near := t - 1; near <= t+1; near++ {
		left, right := e[0].Row(near), e[1].Row(near)
		for f := lo - 1; f <= hi; f++ {
			s, power := stokesOf(left[f], right[f])
			sums[f], powers[f] = sums[f].plus(s.times(power)), powers[f]+power
			if near == t {
				points[f] = point{stokes: s, hz: float64(f) * binHz, amplitude: math.Sqrt(power)}
			}
		}
	}
	for f := lo; f < hi; f++ {
		if p := &points[f]; p.amplitude > 0 {
			coherence := sums[f-1].plus(sums[f]).plus(sums[f+1]).length() / (powers[f-1] + powers[f] + powers[f+1])
			p.merit = math.Sqrt(math.Sqrt(p.amplitude*p.hz)) / (1.002 - coherence)
		}
	}
	return points[lo:hi]
}

// OneSignal reports whether the channels are one signal at two gains, which it then returns.
func (points Points) OneSignal() (gains [2]float32, ok bool) {
	var mean stokes
	for _, p := range points {
		mean = mean.plus(p.times(p.amplitude))
	}
	turn := math.Atan2(mean.y, mean.x)
	balance := Direction{Angle: turn}.at(0)
	var total, apart float64
	for _, p := range points {
		if total += p.amplitude; 1-p.dot(balance) > alike {
			apart += p.amplitude
		}
	}
	right, left := math.Sincos(turn / 2)
	return [2]float32{float32(left), float32(right)}, apart <= noiseShare*total
}

// angle is that of the point's [Direction].
func (p point) angle() float64 { return math.Acos(max(-1, min(1, p.x))) }
