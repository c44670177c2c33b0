package assign

import (
	"slices"

	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
)

// Table is what a model knows of each anchor.
type Table struct {
	// Scores has a column for each cluster. A row goes to the largest entry of
	// P·Scores, which leads by about 1 deep inside a cluster.
	Scores kernel.Points
	// Embedding is U.
	Embedding kernel.Points

	labels []int32
}

// NewTable returns the table of the given rows, one for each anchor.
func NewTable(scores, embedding kernel.Points) *Table {
	t := &Table{scores, embedding, make([]int32, scores.Len())}
	for anchor := range t.labels {
		t.labels[anchor] = largest(scores.At(anchor))
	}
	return t
}

// NearestCentre returns the table that sends a row to the centre nearest its
// row of P·U. As P's rows sum to 1, that is the largest of P·(U·c - |c|²/2).
func NearestCentre(level kernel.SIMD, u, centres kernel.Points) *Table {
	scores, origin := kernel.NewPoints(u.Len(), centres.Len()), make([]float32, u.Dim)
	for anchor := range u.Len() {
		length := level.SquaredDistance(u.At(anchor), origin)
		for c := range centres.Len() {
			scores.At(anchor)[c] = (length - level.SquaredDistance(u.At(anchor), centres.At(c))) / 2
		}
	}
	return NewTable(scores, u)
}

// K returns the number of clusters.
func (t *Table) K() int { return t.Scores.Dim }

// Keep returns the table of only the listed clusters, in that order.
func (t *Table) Keep(clusters []int) *Table {
	scores := kernel.NewPoints(t.Scores.Len(), len(clusters))
	for anchor := range scores.Len() {
		for to, from := range clusters {
			scores.At(anchor)[to] = t.Scores.At(anchor)[from]
		}
	}
	return NewTable(scores, t.Embedding)
}

// Agreed returns the cluster of the anchors, or -1 if they differ. Any mix of anchors that agree goes to their cluster.
func (t *Table) Agreed(anchors []int32) int32 {
	if len(anchors) == 0 {
		return 0
	}
	label := t.labels[anchors[0]]
	for _, anchor := range anchors[1:] {
		if t.labels[anchor] != label {
			return -1
		}
	}
	return label
}

// SurelyUsed reports whether a few of the points show that every cluster gets one, as all their nearest anchors agree.
func (t *Table) SurelyUsed(near kernel.Neighbors) bool {
	const step = 16
	seen, missing := make([]bool, t.K()), t.K()
	for i := 0; i < near.Len() && missing > 0; i += step {
		anchors, _ := near.At(i)
		if label := t.Agreed(anchors); label >= 0 && !seen[label] {
			seen[label] = true
			missing--
		}
	}
	return missing == 0
}

// Label returns the cluster of a row of P. sums is scratch memory of length K.
func (t *Table) Label(level kernel.SIMD, sums []float32, anchors []int32, weights []float32) int32 {
	if label := t.Agreed(anchors); label >= 0 {
		return label
	}
	Mix(level, sums, t.Scores, anchors, weights)
	return largest(sums)
}

// Confidence returns the lead of a row's cluster over the next, from 0 to 1.
func (t *Table) Confidence(level kernel.SIMD, sums []float32, anchors []int32, weights []float32) float32 {
	if t.K() == 1 {
		return 1
	}
	Mix(level, sums, t.Scores, anchors, weights)
	best := largest(sums)
	sums[0], sums[best] = sums[best], sums[0]
	return min(sums[0]-slices.Max(sums[1:]), 1)
}

// Mix sets dst to the weighted sum of the anchors' rows.
func Mix(level kernel.SIMD, dst []float32, table kernel.Points, anchors []int32, weights []float32) {
	clear(dst)
	for j, anchor := range anchors {
		level.AddScaled(dst, table.At(int(anchor)), weights[j])
	}
}

func largest(values []float32) (best int32) {
	top := values[0]
	for i, value := range values {
		if value > top {
			best, top = int32(i), value
		}
	}
	return best
}

// Encode adds the table to a model file.
func (t *Table) Encode(file *modelfile.File) {
	modelfile.Put(file, "scores", t.Scores.Values)
	modelfile.Put(file, "embedding", t.Embedding.Values)
}

// DecodeTable returns the table of a model file with the given number of anchors.
func DecodeTable(file *modelfile.File, anchors int) (*Table, error) {
	rowsOf := func(name string) kernel.Points {
		values := modelfile.Get[float32](file, name)
		file.Require(anchors > 0 && len(values) > 0 && len(values)%anchors == 0, name)
		return kernel.Points{Dim: len(values) / max(anchors, 1), Values: values}
	}
	scores, embedding := rowsOf("scores"), rowsOf("embedding")
	if file.Err() != nil {
		return nil, file.Err()
	}
	return NewTable(scores, embedding), nil
}
