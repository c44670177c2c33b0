package ascfast

import (
	"cmp"
	"slices"

	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/method/sparserows"
	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

const (
	// Rows with up to narrowColumns columns, or a nonzero in every denseShare, are sparse only in how they are stored.
	narrowColumns = 32
	denseShare    = 8
	// A row's cost grows with the anchors and their nonzeros, so both are bounded.
	sparseAnchors      = 20_000
	leastSparseAnchors = 2_000
	maxAnchorNonzeros  = 1 << 22
	// sparseNeighbors is the links of each anchor, where clusters are large enough for that many.
	sparseNeighbors = 20
)

// worksOnNonzeros reports whether the rows are fitted as sparse ones.
func (r *run) worksOnNonzeros(data Totals) bool {
	return r.Scale == TFIDF || data.Nonzeros > 0 && data.Columns > narrowColumns && data.Nonzeros*denseShare < data.Rows*data.Columns
}

// fitSparse takes a sample of the rows as anchors, cuts their neighbour graph,
// and labels each row by the vote of its nearest anchors. No projection to a
// few dimensions keeps the neighbourhoods of text as well.
func (r *run) fitSparse(data rows.Source, ks []int, stores []LabelStore) ([]*Result, error) {
	if _, err := r.checked(sparseRows); err != nil {
		return nil, err
	}
	r.begin(StageRead, 0)
	drawn, err := sparserows.Draw(r.pool, data, r.sparseSampleSize(totalsOf(data), r.largestK(ks)), r.Seed)
	if err != nil {
		return nil, err
	}
	results, t, err := r.learnSparse(drawn, ks)
	if err != nil {
		return nil, err
	}
	return results, r.labelAll(results, t, data, stores)
}

func (r *run) learnSparse(drawn *sparserows.Sample, ks []int) ([]*Result, *training, error) {
	mapper, anchors, err := r.learnSparseMapper(drawn, slices.Max(ks))
	if err != nil {
		return nil, nil, err
	}
	r.begin(StageGraph, mapper.Anchors())
	p, err := mapper.MapAnchors(r.pool, r.simd, r.advance)
	if err != nil {
		return nil, nil, err
	}
	results, err := r.cutAnchorsAsGraph(linksOf(p, anchors.Counts), anchors.Counts, mapper, ks)
	t := &training{Sample: drawn.Sample, label: func(m *Model) []int32 { return r.labelByAnchor(m, p, anchors.Of) }}
	for _, result := range results {
		// A cluster with fewer anchors than a row has votes can lose them all. Then only the nearest votes.
		if won := slices.Compact(slices.Sorted(slices.Values(t.label(result.Model)))); len(won) < result.Model.K() {
			result.Model.mapper = mapper.Nearest()
		}
	}
	return results, t, err
}

func (r *run) sparseSampleSize(data Totals, k int) int {
	if r.Anchors > 0 {
		return r.Anchors
	}
	n, nonzeros := data.Rows, data.Columns/denseShare
	if data.Nonzeros > 0 {
		nonzeros = data.Nonzeros / n
	}
	size := min(sparseAnchors, maxAnchorNonzeros/max(nonzeros, 1))
	size = min(max(size, leastSparseAnchors, 2*sparseNeighbors*k), MaxAnchors)
	// Just past the bound, a second pass would cost more than the extra rows.
	if n <= size+size/4 {
		return n
	}
	return size
}

func (r *run) learnSparseMapper(drawn *sparserows.Sample, k int) (*sparserows.Mapper, sparserows.Anchors, error) {
	r.begin(StageAnchors, 0)
	f, points, err := r.sparsePoints(drawn)
	if err != nil {
		return nil, sparserows.Anchors{}, err
	}
	anchors := sparserows.Distinct(drawn, points, r.Seed)
	m := anchors.Points.Rows
	if k == AutoK {
		k = 4
	}
	// A third of an even cluster leaves room for smaller ones.
	links := min(cmp.Or(r.Neighbors, min(max(m/(3*k), 2), sparseNeighbors)), m-1)
	s := &r.shared.Settings
	s.Affinity, s.Sample, s.Anchors, s.Neighbors = Learned, points.Rows, m, links
	mapper, err := sparserows.NewMapper(r.pool, f, anchors.Points, links+1)
	return mapper, anchors, err
}

// sparsePoints learns the frame of some rows and places them in it.
func (r *run) sparsePoints(drawn *sparserows.Sample) (*sparserows.Frame, *sparse.CSR[float32], error) {
	opts := sparserows.Options{Scaling: r.scaling(), TFIDF: r.Scale == TFIDF, Cosine: r.Metric == Cosine}
	if opts.Cosine && opts.Scaling != frame.Unscaled {
		r.shared.Notes = append(r.shared.Notes, "columns were scaled but not shifted, which would fill in the zeros of sparse rows")
	}
	if opts == (sparserows.Options{}) && drawn.HoldsCounts() {
		r.warnf("the values look like counts, whose euclidean distances mostly measure the length of a row; try %s", r.spell("scale", "tfidf", "metric", "cosine"))
	}
	f := sparserows.Learn(drawn, opts)
	points, err := f.Points(r.pool, drawn)
	return f, points, err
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

// labelByAnchor labels rows that equal anchors, from the anchors' rows of P.
func (r *run) labelByAnchor(model *Model, p *sparse.CSR[float32], anchorOf []int32) []int32 {
	labels, sums := make([]int32, len(anchorOf)), make([]float32, model.K())
	votes := model.mapper.(*sparserows.Mapper).Neighbors()
	for i, anchor := range anchorOf {
		anchors, weights := p.Row(int(anchor))
		labels[i] = model.table.Label(r.simd, sums, anchors[:min(votes, len(anchors))], weights)
	}
	return labels
}
