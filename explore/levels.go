package explore

import (
	"context"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/explain/members"
	"github.com/ascfast/ascfast/internal/show/plot"
)

// scene is the dots at every level of a clustering.
type scene struct {
	dots
	levels []level
	chosen int
	// weights is how many rows each dot stands for.
	weights []float64
	// confidence is nil without a model.
	confidence []float32
}

// level is one clustering of the dots.
type level struct {
	ascfast.Level
	// sizes count all rows. They are estimates for a level below the chosen one, unless every row is a dot.
	sizes []float64
	// parents are clusters of the level before, or -1.
	parents []int32
	colours []int
	// central is a dot in the middle of each cluster, or -1 if it has none.
	central []int
}

func newScene(ctx context.Context, c Clustering, count int, also []int) (s *scene, err error) {
	s = new(scene)
	if s.dots, err = pickDots(ctx, c, count, also); err != nil {
		return nil, err
	}
	if err := s.label(ctx, c); err != nil {
		return nil, err
	}
	s.weigh(members.NewGroups(c.Result.Rows, c.Result.Sizes))
	for i := range s.levels {
		s.measure(i)
	}
	s.colour()
	return s, nil
}

// label gives the dots their labels at every level.
func (s *scene) label(ctx context.Context, c Clustering) (err error) {
	r := c.Result
	for i, from := range r.Levels {
		if s.levels = append(s.levels, level{Level: from}); from.K == r.K {
			s.chosen = i
		}
		if r.Model == nil && err == nil {
			s.levels[i].Labels, err = s.labelsAt(members.Slice(from.Labels))
		}
	}
	if r.Model == nil {
		return err
	}
	return r.Model.Stream(ctx, s.source, c.Options.Runtime, ascfast.Outputs{Levels: true, Confidence: true}, func(b ascfast.Batch) error {
		for at, label := range b.Levels {
			l := &s.levels[at%len(s.levels)]
			l.Labels = append(l.Labels, label)
		}
		s.confidence = append(s.confidence, b.Confidence...)
		return nil
	})
}

func (s *scene) weigh(groups members.Groups) {
	labels, k := s.levels[s.chosen].Labels, len(groups)-1
	drawn := members.Count(labels, k)
	for _, label := range labels {
		g := min(uint(label), uint(k))
		s.weights = append(s.weights, float64(groups[g])/float64(drawn[g]))
	}
}

func (s *scene) measure(at int) {
	l := &s.levels[at]
	l.sizes, l.parents = make([]float64, l.K), slices.Repeat([]int32{-1}, l.K)
	for i, label := range l.Labels {
		if label < 0 {
			continue
		}
		if l.sizes[label] += s.weights[i]; at > 0 {
			l.parents[label] = s.levels[at-1].Labels[i]
		}
	}
	l.central = centralDots(s.dots, l.Labels, l.K)
}

func centralDots(d dots, labels []int32, k int) []int {
	central := slices.Repeat([]int{-1}, k)
	for c, few := range plot.Central(d.x, d.y, labels, k) {
		if len(few) > 0 {
			central[c] = few[0]
		}
	}
	return central
}

// colour starts from the chosen level. A cluster and its largest part share a colour, so that the eye can follow them.
func (s *scene) colour() {
	for at := range s.levels {
		s.levels[at].colours = slices.Repeat([]int{plot.Unset}, s.levels[at].K)
	}
	chosen := s.levels[s.chosen]
	chooseColours(s.dots, chosen.colours, chosen.central)
	for at := s.chosen - 1; at >= 0; at-- {
		s.eachHeir(at+1, func(parent, child int) { s.levels[at].colours[parent] = s.levels[at+1].colours[child] })
		chooseColours(s.dots, s.levels[at].colours, s.levels[at].central)
	}
	for at := s.chosen + 1; at < len(s.levels); at++ {
		s.eachHeir(at, func(parent, child int) { s.levels[at].colours[child] = s.levels[at-1].colours[parent] })
		chooseColours(s.dots, s.levels[at].colours, s.levels[at].central)
	}
}

// eachHeir visits each cluster of a level that is the largest part of its parent.
func (s *scene) eachHeir(at int, visit func(parent, child int)) {
	l, seen := s.levels[at], make([]bool, s.levels[at-1].K)
	for _, child := range largestFirst(l.sizes) {
		if parent := l.parents[child]; parent >= 0 && !seen[parent] {
			seen[parent] = true
			visit(int(parent), child)
		}
	}
}

func chooseColours(d dots, colours, central []int) {
	x, y := make([]float64, len(colours)), make([]float64, len(colours))
	for c, i := range central {
		x[c], y[c] = d.x[max(i, 0)], d.y[max(i, 0)]
	}
	plot.ChooseColours(colours, x, y)
}
