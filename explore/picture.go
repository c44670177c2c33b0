package explore

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/explain/describe"
	"github.com/ascfast/ascfast/internal/show/plot"
)

const (
	// pictureDots is as many as a picture can tell apart.
	pictureDots = 50_000
	// mostPanels is the most clusterings that get one each, and mostTiers the most levels that are shown.
	mostPanels, mostTiers = 15, 8
)

// figureOf shows one clustering with its key and levels, or several side by side.
func figureOf(ctx context.Context, clusterings []Clustering) (plot.Figure, error) {
	if len(clusterings) > 1 {
		return sideBySide(ctx, clusterings[:min(len(clusterings), mostPanels)])
	}
	c := clusterings[0]
	clusters, err := c.clusters(ctx)
	if err != nil {
		return plot.Figure{}, err
	}
	s, err := newScene(ctx, c, pictureDots, nil)
	if err != nil {
		return plot.Figure{}, err
	}
	chosen := s.levels[s.chosen]
	return plot.Figure{Main: s.scatter(c, chosen.Labels, chosen.colours), Panels: []plot.Panel{key(c, chosen, clusters), s.tiers()}}, nil
}

func sideBySide(ctx context.Context, clusterings []Clustering) (figure plot.Figure, err error) {
	finest := slices.MaxFunc(clusterings, func(a, b Clustering) int { return a.Result.K - b.Result.K })
	d, err := pickDots(ctx, finest, pictureDots, nil)
	if err != nil {
		return figure, err
	}
	for _, c := range clusterings {
		labels, err := d.labelsAt(c.labels())
		if err != nil {
			return figure, err
		}
		colours := slices.Repeat([]int{plot.Unset}, c.Result.K)
		chooseColours(d, colours, centralDots(d, labels, c.Result.K))
		figure.Panels = append(figure.Panels, d.scatter(c, labels, colours))
	}
	return figure, nil
}

func (d dots) scatter(c Clustering, labels []int32, colours []int) plot.Scatter {
	s := plot.Scatter{Title: d.headline(c), X: d.x, Y: d.y, Labels: labels, Colours: colours, XLabel: d.axes[0], YLabel: d.axes[1], Map: NeedsMap(c.Rows)}
	if s.Map && c.Rows != nil {
		s.XLabel = "a map of " + describe.Plural(c.Result.Columns, "column")
	} else if s.Map {
		s.XLabel = "a map of the graph"
	}
	return s
}

func (d dots) headline(c Clustering) string {
	line := fmt.Sprintf("%s in %s", describe.Plural(c.Result.Rows, c.noun()), describe.Plural(c.Result.K, "cluster"))
	if len(d.rows) < c.Result.Rows {
		line += fmt.Sprintf(" (%s drawn)", describe.Thousands(len(d.rows)))
	}
	return line
}

func key(c Clustering, l level, clusters []ascfast.Cluster) plot.Key {
	k, order := plot.Key{Title: "Clusters"}, largestFirst(l.sizes)
	if len(order) > plot.KeyEntries {
		k.Title, order = fmt.Sprintf("The %d largest clusters", plot.KeyEntries), order[:plot.KeyEntries]
	} else {
		slices.Sort(order)
	}
	for _, label := range order {
		cluster := clusters[label]
		k.Entries = append(k.Entries, plot.KeyEntry{
			Label: label, Colour: l.colours[label], Size: float64(cluster.Size), Count: describe.Thousands(cluster.Size), Text: c.caption(cluster),
		})
	}
	return k
}

// caption is a cluster's few words, without figures.
func (c Clustering) caption(cluster ascfast.Cluster) string {
	var words []string
	for _, column := range cluster.Leading() {
		words = append(words, column.Trait())
	}
	if c.Rows != nil || len(cluster.Typical) == 0 {
		return strings.Join(words, ", ")
	}
	for _, node := range cluster.Typical[:min(len(cluster.Typical), 3)] {
		words = append(words, c.name(node))
	}
	return "around " + strings.Join(words, ", ")
}

// tiers shows the levels with every cluster below its parent.
func (s *scene) tiers() plot.Tiers {
	t := plot.Tiers{Title: "Levels"}
	shown := s.bestLevels(mostTiers)
	var ranks []int
	for at, l := range s.levels {
		order := largestFirst(l.sizes)
		if at > 0 {
			slices.SortStableFunc(order, func(a, b int) int { return ranks[max(l.parents[a], 0)] - ranks[max(l.parents[b], 0)] })
		}
		tier := plot.Tier{Name: describe.Thousands(l.K), Chosen: at == s.chosen, Support: l.Support}
		ranks = make([]int, l.K)
		for rank, label := range order {
			ranks[label] = rank
			tier.Sizes, tier.Colours = append(tier.Sizes, l.sizes[label]), append(tier.Colours, l.colours[label])
		}
		if slices.Contains(shown, at) {
			t.Tiers = append(t.Tiers, tier)
		}
	}
	return t
}

// bestLevels lists, from coarse to fine, the chosen level and those of most support.
func (s *scene) bestLevels(count int) []int {
	supports := make([]float64, len(s.levels))
	for at, l := range s.levels {
		supports[at] = l.Support
	}
	supports[s.chosen] = slices.Max(supports) + 1
	return slices.Sorted(slices.Values(largestFirst(supports)[:min(count, len(supports))]))
}

// largestFirst returns the places of the values, by falling value.
func largestFirst(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}
