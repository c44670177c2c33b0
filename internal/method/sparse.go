package method

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method/sparserows"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// MaxAnchors bounds the anchors of any method.
const MaxAnchors = 4 * MaxClusters

const (
	// A row's cost grows with the anchors and their nonzeros, so both are bounded.
	sparseAnchors      = 20_000
	leastSparseAnchors = 2_000
	mostSparseAnchors  = 100_000
	maxAnchorNonzeros  = 1 << 22
	// sparseNeighbors is the links of each anchor, where clusters are large enough for that many.
	sparseNeighbors = 20
)

func (c Config) sparseSampleSize(data Totals) int {
	nonzeros := data.Columns / denseShare
	if data.Nonzeros > 0 {
		nonzeros = data.Nonzeros / data.Rows
	}
	size := min(sparseAnchors, maxAnchorNonzeros/max(nonzeros, 1))
	return min(max(size, leastSparseAnchors, 2*sparseNeighbors*c.sizedFor()), max(mostSparseAnchors, 4*c.K))
}

// learnedSparse takes a sample of sparse rows as the anchors, links them to their neighbours,
// and labels each row by the vote of its nearest. No projection to a few dimensions keeps
// the neighbourhoods of text as well.
func (t *Training) learnedSparse() (*Problem, error) {
	t.Begin(work.Anchors, 0)
	anchors := sparserows.Distinct(t.Sample, t.sparse.points, t.Seed)
	m := anchors.Points.Rows
	// A third of an even cluster leaves room for smaller ones.
	links := min(cmp.Or(t.Neighbors, min(max(m/(3*cmp.Or(t.K, 4)), 2), sparseNeighbors)), m-1)
	t.Facts.Anchors, t.Facts.Neighbors = m, links
	mapper, err := sparserows.NewMapper(t.Pool, t.sparse.frame, anchors.Points, links+1)
	if err != nil {
		return nil, err
	}
	t.Begin(work.Graph, m)
	p, distances, err := mapper.MapAnchors(t.Pool, t.SIMD, t.Advance)
	if err != nil {
		return nil, err
	}
	g, err := graph.FromSparse(t.Pool, linksOf(p, anchors.Counts))
	if err != nil {
		return nil, err
	}
	g.Counts = anchors.Counts
	// So many votes make a row's own distance steady enough, and the anchors need no radii.
	survey := &survey{radii: make([]float32, m)}
	for i := 0; i < len(anchors.Of); i += t.probeStep(len(anchors.Of)) {
		survey.add(anchors.Of[i:i+1], distances[anchors.Of[i]])
	}
	t.relabel = func(mapper assign.Mapper, table *assign.Table) []int32 {
		return labelByAnchor(table, p, mapper.(*sparserows.Mapper).Neighbors(), anchors.Of)
	}
	// Where most rows are still to be labelled, the plain ones are spared the search.
	shorten := func(model *Model) (err error) {
		if k := model.Table.K(); t.Partial && t.stride() >= 2 && !t.SeveralK && k > 1 && model.Mapper == assign.Mapper(mapper) {
			model.Mapper, err = mapper.WithShortcut(t.Pool, t.SIMD, labelByAnchor(model.Table, p, links+1, kernel.Sequence(m)), k)
		}
		return err
	}
	return &Problem{Problem: cut.Problem{Graph: g}, survey: survey, improve: shorten, tabulate: func(found *cut.Clustering) (assign.Mapper, *assign.Table) {
		table := votingTable(found)
		// A cluster with fewer anchors than a row has votes can lose them all. Then only the nearest votes.
		if len(usedClusters(t.relabel(mapper, table), table.K())) < table.K() {
			return mapper.Nearest(), table
		}
		return mapper, table
	}}, nil
}

// linksOf links each anchor to those in its row of P, once for each row that it stands for.
func linksOf(p *sparse.CSR[float32], counts []float64) *sparse.CSR[float64] {
	links := &sparse.CSR[float64]{Rows: p.Rows, Columns: p.Rows, Offsets: p.Offsets, Indices: p.Indices, Values: make([]float64, 0, len(p.Values))}
	for i, count := range counts {
		_, weights := p.Row(i)
		for _, weight := range weights {
			links.Values = append(links.Values, count*float64(weight))
		}
	}
	return links
}

// votingTable gives each anchor one vote, for its own cluster. The largest
// cluster comes first, since a row with no anchor in reach gets label 0.
func votingTable(found *cut.Clustering) *assign.Table {
	m, k := len(found.Labels), len(found.Sizes)
	largest, columns := int32(slices.Index(found.Sizes, slices.Max(found.Sizes))), kernel.Sequence(k)
	columns[0], columns[largest] = largest, 0
	scores := sparse.FixedWidth(k, 1, make([]int32, m), slices.Repeat([]float32{1}, m), nil)
	for anchor, label := range found.Labels {
		scores.Indices[anchor] = columns[label]
	}
	return assign.NewTable(&scores, found.Embedding)
}

// labelByAnchor labels rows that equal anchors, by the first votes of the anchors' rows of P.
func labelByAnchor(table *assign.Table, p *sparse.CSR[float32], votes int, anchorOf []int32) []int32 {
	var tally assign.Tally
	labels := make([]int32, len(anchorOf))
	for i, anchor := range anchorOf {
		anchors, weights := p.Row(int(anchor))
		labels[i] = table.Label(&tally, anchors[:min(votes, len(anchors))], weights)
	}
	return labels
}
