package assign

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// None is the label of a row that belongs to no cluster.
const None = -1

// Disputed is what [Table.Agreed] gives for anchors of different clusters, or on a border.
const Disputed = -1

// Table is what a model knows of each anchor.
type Table struct {
	// Scores has a row for each anchor and a column for each cluster. A row goes to the largest
	// stored entry of P·Scores, which leads by about 1 deep inside a cluster.
	Scores *sparse.CSR[float32]
	// Embedding is U.
	Embedding kernel.Points
	// Tree, if set, is the levels that the clustering is one of.
	Tree *Tree
	// Fence, if set, lowers the confidence of remote rows. With Marks, a [Reader] gives those past it the label [None].
	Fence *Fence
	Marks bool

	labels []int32
	// border, if set, decides for the dense rows of some anchors. firm is labels, with Disputed for those.
	border *Border
	firm   []int32
}

// NewTable returns the table of the given rows, one for each anchor. The scores of a row must ascend by cluster.
func NewTable(scores *sparse.CSR[float32], embedding kernel.Points) *Table {
	t := &Table{Scores: scores, Embedding: embedding, labels: make([]int32, scores.Rows)}
	for anchor := range t.labels {
		if clusters, values := scores.Row(anchor); len(values) > 0 {
			t.labels[anchor] = clusters[slices.Index(values, slices.Max(values))]
		}
	}
	t.firm = t.labels
	return t
}

// DenseScores stores a full table of scores. Zeros are left out unless a score is negative, when they could win.
func DenseScores(scores kernel.Points) *sparse.CSR[float32] {
	signed := slices.ContainsFunc(scores.Values, func(x float32) bool { return x < 0 })
	stored := &sparse.CSR[float32]{Rows: scores.Len(), Columns: scores.Dim, Offsets: []int64{0}}
	for anchor := range scores.Len() {
		for cluster, score := range scores.At(anchor) {
			if signed || score != 0 {
				stored.Indices, stored.Values = append(stored.Indices, int32(cluster)), append(stored.Values, score)
			}
		}
		stored.Offsets = append(stored.Offsets, int64(len(stored.Values)))
	}
	return stored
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
	return NewTable(DenseScores(scores), u)
}

// K returns the number of clusters.
func (t *Table) K() int { return t.Scores.Columns }

// Keep returns the table of only the listed clusters, which ascend.
func (t *Table) Keep(kept []int32) *Table {
	scores := &sparse.CSR[float32]{Rows: t.Scores.Rows, Columns: len(kept), Offsets: []int64{0}}
	for anchor := range scores.Rows {
		clusters, values := t.Scores.Row(anchor)
		for at, cluster := range clusters {
			if number, found := slices.BinarySearch(kept, cluster); found {
				scores.Indices, scores.Values = append(scores.Indices, int32(number)), append(scores.Values, values[at])
			}
		}
		scores.Offsets = append(scores.Offsets, int64(len(scores.Values)))
	}
	table := NewTable(scores, t.Embedding)
	table.SetBorder(t.border.keep(kept))
	return table
}

// Agreed returns the cluster of the anchors, or [Disputed]. Any mix of anchors that agree goes to their cluster.
func (t *Table) Agreed(anchors []int32) int32 {
	if len(anchors) == 0 {
		return 0
	}
	label := t.firm[anchors[0]]
	for _, anchor := range anchors[1:] {
		if t.firm[anchor] != label {
			return Disputed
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
		if label := t.Agreed(anchors); label != Disputed && !seen[label] {
			seen[label] = true
			missing--
		}
	}
	return missing == 0
}

// Tally is one goroutine's memory for adding up scores. The zero value is ready.
type Tally struct{ sums []float32 }

// Label returns the cluster of a row of P.
func (t *Table) Label(tally *Tally, anchors []int32, weights []float32) int32 {
	if label := t.Agreed(anchors); label != Disputed {
		return label
	}
	label, _ := t.lead(tally, anchors, weights)
	return label
}

// Lead returns how far a row's cluster is ahead of the next, from 0 to 1.
func (t *Table) Lead(tally *Tally, anchors []int32, weights []float32) float32 {
	if t.K() == 1 {
		return 1
	}
	_, lead := t.lead(tally, anchors, weights)
	return lead
}

// lead touches only the clusters that the anchors have scores for, so its cost does not grow with k.
func (t *Table) lead(tally *Tally, anchors []int32, weights []float32) (best int32, lead float32) {
	if len(tally.sums) < t.K() {
		tally.sums = make([]float32, t.K())
	}
	sums := tally.sums
	for j, anchor := range anchors {
		clusters, values := t.Scores.Row(int(anchor))
		for at, cluster := range clusters {
			sums[cluster] += weights[j] * values[at]
		}
	}
	lowest := float32(math.Inf(-1))
	top, second := lowest, lowest
	for _, anchor := range anchors {
		clusters, _ := t.Scores.Row(int(anchor))
		for _, cluster := range clusters {
			if sum := sums[cluster]; sum > top || sum == top && cluster < best {
				best, top, second = cluster, sum, top
			} else if cluster != best && sum > second {
				second = sum
			}
		}
		if len(clusters) == t.K() {
			break
		}
	}
	for _, anchor := range anchors {
		clusters, _ := t.Scores.Row(int(anchor))
		for _, cluster := range clusters {
			sums[cluster] = 0
		}
	}
	if second == lowest {
		second = 0
	}
	return best, min(max(top-second, 0), 1)
}

// Mix sets dst to the weighted sum of the anchors' rows.
func Mix(level kernel.SIMD, dst []float32, table kernel.Points, anchors []int32, weights []float32) {
	clear(dst)
	for j, anchor := range anchors {
		level.AddScaled(dst, table.At(int(anchor)), weights[j])
	}
}
