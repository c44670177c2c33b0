package stereo

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/parallel"
)

const (
	// MaxVoices is the most that two microphones tell apart with any success.
	MaxVoices = 4
	// LearnedHz is the top of the band whose covariances are learned. Above it, speech is too faint to learn from.
	LearnedHz     = 8000
	learningSteps = 8
	// mostDiffuse bounds how far below 1 the length of a covariance starts.
	mostDiffuse = 0.05
	// EchoMisfit parts the open air from rooms.
	EchoMisfit = 0.005
	// trustedMisfit is that at which a voice's direction counts as much as all the frames together.
	trustedMisfit = 0.003
	// leastTrust, in frames, keeps a direction in bins that are silent.
	leastTrust = 0.1
)

// Filter holds the spatial covariance of each voice in each bin.
type Filter struct {
	binHz       float64
	covariances [][]stokes
}

// NewFilter learns the covariances of so many bins from excerpts, by expectation maximisation.
// The excerpts may have fewer bins; the others keep to the voices' directions.
//
// The better the directions fit, the closer the covariances stay to them: in
// the open air, all that the frames could add is the blur of overlapping voices.
func NewFilter(pool *parallel.Pool, excerpts []Excerpt, directions []Direction, misfit float64, bins int, binHz float64) (*Filter, error) {
	filter, priors := &Filter{binHz, make([][]stokes, len(directions))}, make([][]stokes, len(directions))
	for voice, d := range directions {
		for f := range bins {
			priors[voice] = append(priors[voice], d.at(float64(f)*binHz).times(1-min(misfit/2, mostDiffuse)))
		}
		filter.covariances[voice] = slices.Clone(priors[voice])
	}
	learned, frames := excerpts[0][0].Bins, len(excerpts)*excerpts[0][0].Frames
	trust := leastTrust + float64(frames)*math.Pow(trustedMisfit/misfit, 4)
	for range learningSteps {
		total := make([]moment, len(directions)*learned)
		err := parallel.Reduce(pool, len(excerpts), 1, func(_, i, _ int) []moment { return filter.moments(excerpts[i]) }, func(part []moment) {
			for i, m := range part {
				total[i].add(m.sum, m.weight)
			}
		})
		if err != nil {
			return nil, err
		}
		for i, m := range total {
			voice, f := i/learned, i%learned
			m.add(priors[voice][f].times(trust), trust)
			r := m.sum.times(1 / m.weight)
			filter.covariances[voice][f] = r.times(min(1, (1-leastMisfit/2)/r.length()))
		}
	}
	return filter, nil
}

// moment is a weighted sum of points.
type moment struct {
	sum    stokes
	weight float64
}

func (m *moment) add(sum stokes, weight float64) { m.sum, m.weight = m.sum.plus(sum), m.weight+weight }

// moments returns what the excerpt says about each voice's covariance in each bin.
func (filter *Filter) moments(e Excerpt) []moment {
	bins := e[0].Bins
	moments, frame := make([]moment, len(filter.covariances)*bins), filter.NewFrame(bins)
	for t := range e[0].Frames {
		frame.share(e[0].Row(t), e[1].Row(t))
		for voice, covariances := range filter.covariances {
			sums, shares := moments[voice*bins:][:bins], frame.shares.Row(voice)
			for f, s := range frame.points {
				// This is Tyler's weight. The factor s·s leaves silence out.
				r := covariances[f]
				weight := float64(shares[f]) * s.dot(s) * (1 - r.dot(r)) / (1 - r.dot(s))
				sums[f].add(s.times(weight), weight)
			}
		}
	}
	return moments
}
