package stereo

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/rows"
)

const (
	// strays is the share of the points, those in the sparsest places, that is left out of the clustering.
	strays = 0.2
	// radiansPerSecond is a typical frequency of the points.
	radiansPerSecond = 8000
	// leastPoints is the fewest that a voice can be found from.
	leastPoints = 20
)

// ErrTooFewPlaces is the error of a recording whose sound comes from fewer places than there are voices.
var ErrTooFewPlaces = errors.New("too few places")

// Directions clusters the points into k voices, and returns those from left to right.
func (points Points) Directions(ctx context.Context, k int, opts ascfast.Options) ([]Direction, error) {
	all, densities := unwrap(points)
	if len(all) < k*leastPoints {
		return nil, ErrTooFewPlaces
	}
	least := slices.Sorted(slices.Values(densities))[int(strays*float64(len(all)))]
	var kept []Direction
	var places []float64
	for i, d := range all {
		if densities[i] >= least {
			kept, places = append(kept, d), append(places, d.Angle, d.phase())
		}
	}
	opts.Scale, opts.Metric = ascfast.Unscaled, ascfast.Euclidean
	result, err := ascfast.Fit(ctx, rows.Float64(places, 2), k, opts)
	if err != nil {
		return nil, err
	}
	if result.K < k {
		return nil, ErrTooFewPlaces
	}
	angles, delays := make([][]float64, k), make([][]float64, k)
	for i, label := range result.Labels {
		angles[label], delays[label] = append(angles[label], kept[i].Angle), append(delays[label], kept[i].Delay)
	}
	directions := make([]Direction, k)
	for voice := range directions {
		directions[voice] = Direction{median(angles[voice]), median(delays[voice])}
	}
	points.refine(directions, all)
	// A voice on the left is louder in the left channel, and reaches the right one later.
	slices.SortFunc(directions, func(a, b Direction) int { return cmp.Compare(a.Angle-a.phase(), b.Angle-b.phase()) })
	return directions, nil
}

// phase puts the delay on the scale of the angle. It fades for a sound in one channel alone, whose delay is noise.
func (d Direction) phase() float64 { return d.Delay * radiansPerSecond * math.Sin(d.Angle) }

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
