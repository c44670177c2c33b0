package method

import (
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/rows"
)

// Crowding is the constants that tell a crowd: wide rows in so many separate clouds that no
// projection holds them all. A crowd keeps its columns, and gets one anchor for each cloud.
type Crowding struct {
	anchor.Covering
	// LeastClouds is the number from which the projection and the anchors of the default start to lose some.
	LeastClouds int
	// LeastColumns is the width from which the points of a cloud are all about as far from its mean.
	LeastColumns int
	// Unexplained is the share of the variance that the projection must lose before a crowd is looked for, where k is not given.
	Unexplained float64
	// PilotRows, or one row in PilotShare, tell at little cost whether there are clouds.
	PilotRows, PilotShare int
	// PilotYield is the share of the pilot's seeds that must find a cloud, and Covered that of the sample which clouds must hold.
	// Sentence embeddings have small clouds within their classes, which hold up to three rows in four.
	PilotYield, Covered float64
	// RowsPerCloud of the sample leave the small clouds of a long tail enough to be found.
	RowsPerCloud int
	// LeastRows is the mean size of a cloud below which they are near copies, and no clusters, where k is not given.
	LeastRows int
}

// MaxClusters bounds k.
const MaxClusters = 100_000

// One spare anchor for every spareShare clusters stands in for the clouds that were found twice.
const spareShare = 32

// sampleGrowth is the factor from a sample that is too small to the next.
const sampleGrowth = 4

// mayBeCrowd reports whether the options and the size of the data allow a crowd.
func (c Config) mayBeCrowd(drawn *sample.Sample) bool {
	n, columns := drawn.Dims()
	return c.Method == Learned && c.Anchors == 0 && columns >= c.Crowd.LeastColumns &&
		(c.K >= c.Crowd.LeastClouds || c.AutoK && n >= c.Crowd.LeastRows*c.Crowd.LeastClouds)
}

// crowdSample returns the number of rows that show the given number of clouds.
func (c Config) crowdSample(data Totals, clouds int) int {
	const mostValues = 1 << 28
	return orAll(min(c.Crowd.RowsPerCloud*clouds, mostValues/data.Columns), data.Rows)
}

// asCrowd returns the training of a crowd, or nil if the rows are none. It starts from the given
// sample, and draws a larger one from data for as long as the clouds are too many for it.
func (c Config) asCrowd(data rows.Source, drawn *sample.Sample, redraw bool) (*Training, error) {
	// More rows must raise the prospect by so much, or what lies in no cloud is not for want of them.
	const leastGain = 0.1
	pilot, pilotRows, err := c.pilotCover(data, drawn)
	if err != nil || pilot.Prospect() < c.Crowd.PilotYield {
		return nil, err
	}
	totals, most := TotalsOf(data), 2*c.K
	if c.AutoK {
		most = max(most, int(drawn.Population)/c.Crowd.LeastRows)
	}
	larger := func(size int) int {
		return c.crowdSample(totals, sampleGrowth*max(size, pilotRows)/c.Crowd.RowsPerCloud)
	}
	size, before := c.crowdSample(totals, max(c.K, 4*c.Crowd.LeastClouds)), 0.0
	if c.AutoK && pilot.Prospect() < c.Crowd.Covered {
		size, before = max(size, larger(0)), pilot.Prospect()
	}
	for {
		if redraw {
			if drawn, err = sample.Draw(c.Pool, data, size, c.Seed); err != nil {
				return nil, err
			}
		}
		t, err := c.covered(data, drawn, min(most, MaxClusters+MaxClusters/4))
		if t == nil || err != nil {
			return nil, err
		}
		wanted, misses := c.largerSample(totals, size, t.cover), t.cover.Misses(c.Crowd.Covered)
		if misses {
			if wanted = larger(size); !c.AutoK || t.cover.Prospect() < before+leastGain {
				return nil, nil
			}
			before = t.cover.Prospect()
		}
		if redraw && wanted > size {
			size = wanted
			continue
		}
		if 4*t.cover.Len() < 3*max(c.K, c.Crowd.LeastClouds) || t.cover.Covered() < c.Crowd.Covered {
			return nil, nil
		}
		return t, nil
	}
}

// covered returns a sample's training with its clouds, or nil if they are over most.
func (c Config) covered(data rows.Source, drawn *sample.Sample, most int) (*Training, error) {
	t, err := c.placed(data, drawn, c.Frame)
	if err != nil {
		return nil, err
	}
	c.Begin(work.Anchors, 0)
	if t.cover, err = anchor.NewCover(c.Pool, c.SIMD, t.points, c.Seed, c.Crowd.Covering); err != nil {
		return nil, err
	}
	if err := t.cover.Complete(most, c.Crowd.Covered); err != nil || t.cover.Len() > most {
		return nil, err
	}
	return t, nil
}

// largerSample returns the size of the sample that should follow one with the given cover, or 0 if that will do.
func (c Config) largerSample(data Totals, size int, cover *anchor.Cover) int {
	if !c.AutoK {
		if cover.Len() >= c.K-c.K/spareShare || size > c.crowdSample(data, 2*max(c.K, 4*c.Crowd.LeastClouds)) {
			return 0
		}
		return c.crowdSample(data, sampleGrowth*c.K)
	}
	// What is not covered may be clouds that the sample has one row of.
	expected := int(float64(cover.Len()) / max(cover.Covered()*cover.Covered(), 1.0/sampleGrowth))
	if c.crowdSample(data, expected) <= size {
		return 0
	}
	return c.crowdSample(data, 2*expected)
}

// pilotCover returns the first clouds of a pilot of the sample, and its rows.
func (c Config) pilotCover(data rows.Source, drawn *sample.Sample) (*anchor.Cover, int, error) {
	const rowsPerCluster = 8
	n, _ := drawn.Dims()
	size := max(c.Crowd.PilotRows, rowsPerCluster*c.K)
	if c.AutoK {
		size = max(size, int(drawn.Population)/c.Crowd.PilotShare)
	}
	pilot, err := frame.Place(c.Solver, data, sample.Of(drawn, sample.Positions(n, size, c.Seed)), c.Frame)
	if err != nil {
		return nil, 0, drawn.Locate(err)
	}
	cover, err := anchor.NewCover(c.Pool, c.SIMD, pilot.Points, c.Seed, c.Crowd.Covering)
	if err != nil {
		return nil, 0, err
	}
	_, err = cover.Round()
	return cover, pilot.Points.Len(), err
}

// crowd is [Training.learned] for anchors that each cover a cloud.
func (t *Training) crowd() (*Problem, error) {
	set, err := t.cover.Set(t.K+t.K/spareShare, max(t.Neighbors, t.Mix))
	if err != nil {
		return nil, err
	}
	mapper := t.mapperOn(set)
	t.Begin(work.Graph, 0)
	borders, err := t.cover.Borders(set, t.Weights)
	if err != nil {
		return nil, err
	}
	problem := t.anchorProblem(set, borders, borders)
	problem.Clouds, problem.Shaped, problem.Structured = true, nil, func([]int32, int) (bool, error) { return false, nil }
	survey, err := t.surveyDense(set, mapper)
	if err != nil {
		return nil, err
	}
	return &Problem{Problem: problem, survey: survey, tabulate: func(found *cut.Clustering) (assign.Mapper, *assign.Table) {
		return mapper, assign.NewTable(linkedScores(borders, found), found.Embedding)
	}}, nil
}
