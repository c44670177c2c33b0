package method

import (
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// Refining is the constants by which borders are redrawn on the rows' own neighbours.
type Refining struct {
	// Anchors is how many of a row's nearest must agree, or else it is doubtful. Past those of its mix, that frees whole anchors to change sides.
	Anchors int
	// Neighbors is the links of a doubtful row. A cluster with fewer rows whose mix agrees cannot hold its own, and is left as it is.
	Neighbors int
	// Sweeps is how often labels spread along the links. More gain little, and wear small clusters away.
	Sweeps int
	// RowsPerAnchor is where anchors become so much coarser than rows that there is something to gain.
	RowsPerAnchor int
	// MostCandidates bounds the cost: the rows that doubtful ones are compared with, for each row of the sample.
	MostCandidates int
}

// refiner redraws the borders of any clustering of one set of anchors.
type refiner struct {
	*Training
	set   *anchor.Set
	filed *neighbors.Filed
}

// refining returns what refines a model, or nil where that cannot pay. Anchors follow the borders
// of curves and surfaces closely, and know of gaps that a row's neighbours would cross.
func (t *Training) refining(set *anchor.Set) func(*Model) error {
	if t.moved || set.Dimension() < t.ManyDimensions || t.points.Len() < t.Refining.RowsPerAnchor*set.Anchors().Len() {
		return nil
	}
	return (&refiner{Training: t, set: set}).refine
}

// refine gives a model a border: its doubtful rows, with the labels that spread to them from the sure ones.
func (r *refiner) refine(model *Model) error {
	table := model.Table
	doubtful, m := r.doubtful(table), r.set.Anchors().Len()
	if len(doubtful) == 0 || len(doubtful)*r.set.Near.Count > r.Refining.MostCandidates*m {
		return nil
	}
	links, err := r.links(doubtful, table.AnchorLabels(), table.K())
	if err != nil {
		return err
	}
	back, err := sparse.Transpose(r.Pool, links)
	if err != nil {
		return err
	}
	labels := make([]int32, len(doubtful))
	for i, row := range doubtful {
		labels[i] = table.AnchorLabels()[r.anchorOf(row)]
	}
	if err := spread(r.Pool, labels, table.K(), r.Refining.Sweeps, links, back); err != nil {
		return err
	}
	table.SetBorder(r.border(doubtful, labels, table.AnchorLabels()))
	return nil
}

func (r *refiner) anchorOf(row int32) int32 { return r.near.Index[int(row)*r.near.Count] }

// doubtful lists the rows whose anchors disagree, in the order of their nearest.
func (r *refiner) doubtful(table *assign.Table) (rows []int32) {
	own, sure := table.AnchorLabels(), make([]int, table.K())
	for i := range r.near.Len() {
		if label := table.Agreed(r.near.Index[i*r.near.Count:][:r.Facts.Neighbors]); label != assign.Disputed {
			sure[label]++
		}
		if anchors, _ := r.set.Near.At(i); table.Agreed(anchors[:min(r.Refining.Anchors, len(anchors))]) == assign.Disputed {
			rows = append(rows, int32(i))
		}
	}
	rows = slices.DeleteFunc(rows, func(row int32) bool { return sure[own[r.anchorOf(row)]] < r.Refining.Neighbors })
	return neighbors.ByAnchor(rows, r.anchorOf, len(own))
}

// links ties each doubtful row to its neighbours, by the weights that tie rows to anchors.
// Its columns are the doubtful rows, and then one for the sure rows of each cluster.
func (r *refiner) links(doubtful, own []int32, k int) (*sparse.CSR[float32], error) {
	n := r.points.Len()
	if r.filed == nil {
		r.filed = neighbors.File(r.points, r.anchorOf, len(own))
	}
	found, err := r.filed.Search(r.Pool, r.SIMD, doubtful, func(row int32) []int32 {
		anchors, _ := r.set.Near.At(int(row))
		return anchors
	}, r.Refining.Neighbors+1)
	if err != nil {
		return nil, err
	}
	// place is 1 more than a row's among the doubtful.
	place := make([]int32, n)
	for i, row := range doubtful {
		place[row] = int32(i + 1)
	}
	links := sparse.FixedWidth(len(doubtful)+k, found.Count, found.Index, found.Distance, nil)
	return &links, r.Pool.Blocks(len(doubtful), 256, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			others, weights := links.Row(i)
			linkWeights(r.SIMD, weights, r.Weighting.Decay)
			for at, row := range others {
				if row == neighbors.None {
					others[at] = int32(i)
				} else if others[at] = place[row] - 1; others[at] < 0 {
					others[at] = int32(len(doubtful)) + own[r.anchorOf(row)]
				}
				if int(others[at]) == i {
					weights[at] = 0
				}
			}
		}
	})
}

// linkWeights turns the ascending squared distances from a row, of which the first is
// from itself, into exp(-decay (d - d₁) / (dₜ - d₁)).
func linkWeights(level kernel.SIMD, squared []float32, decay float32) {
	nearest, furthest := kernel.Sqrt(squared[1]), kernel.Sqrt(squared[len(squared)-1])
	for at := range squared {
		// Where all are equal, or some are missing, the share is not a number.
		if squared[at] = (kernel.Sqrt(squared[at]) - nearest) / (furthest - nearest); !(squared[at] > 0) {
			squared[at] = 0
		}
	}
	level.Exp(squared, -decay)
}

// border files the rows of every anchor that has doubtful ones. Where all of them have one label, one row says as much.
func (r *refiner) border(doubtful, found, own []int32) *assign.Border {
	b := &assign.Border{Points: kernel.Points{Dim: r.points.Dim}, Offsets: []int32{0}}
	var labels []int32
	for anchor, label := range own {
		if len(doubtful) > 0 && int(r.anchorOf(doubtful[0])) == anchor {
			rows := r.filed.Of(anchor)
			labels = labels[:0]
			for _, row := range rows {
				if labels = append(labels, label); len(doubtful) > 0 && doubtful[0] == row {
					labels[len(labels)-1], doubtful, found = found[0], doubtful[1:], found[1:]
				}
			}
			if slices.Min(labels) == slices.Max(labels) {
				rows = rows[:1]
			}
			for i, row := range rows {
				b.Add(r.points.At(int(row)), labels[i])
			}
		}
		b.EndAnchor()
	}
	return b
}
