package ascfast

import (
	"cmp"
	"fmt"

	"github.com/ascfast/ascfast/internal/graph"
)

// GraphOptions tunes the cut of a graph. The zero value is right for most graphs.
type GraphOptions struct {
	Cut    Cut
	Assign Assign
	// Dimensions is the number of eigenvectors that labels are read from. Zero picks it from k.
	Dimensions int
	// Tolerance is the residual at which the iterative eigensolver stops. Zero picks it.
	Tolerance float64
	// Regularization is τ, added to every degree, as a share of the mean degree.
	// Zero picks it from the graph, and Unregularized leaves it out.
	Regularization float64
}

// Unregularized, given as GraphOptions.Regularization, asks for the textbook cut.
const Unregularized = -1

// Cut is what the clusters of a graph are balanced by.
type Cut string

// The cuts. The zero value means NormalizedCut.
const (
	NormalizedCut Cut = "normalized" // by the sum of their degrees
	RatioCut      Cut = "ratio"      // by the number of their nodes
)

// Assign is how labels are read from a graph's embedding.
type Assign string

// The ways to assign labels. The zero value means KMeans.
const (
	KMeans     Assign = "kmeans"
	PivotedQR  Assign = "qr"         // after Damle, Minden and Ying; uses no random numbers
	Discretize Assign = "discretize" // after Yu and Shi
)

// checked returns the options with their defaults filled in, or what is wrong with them.
func (o GraphOptions) checked(ks []int) (GraphOptions, error) {
	err := cmp.Or(
		oneOf("cut", &o.Cut, NormalizedCut, RatioCut),
		oneOf("assign", &o.Assign, KMeans, PivotedQR, Discretize),
		within("dimensions", o.Dimensions, MaxClusters),
	)
	switch {
	case err != nil:
		return o, err
	case o.Regularization != Unregularized && !(o.Regularization >= 0 && o.Regularization <= maxRegularization):
		return o, &OptionError{"regularization", fmt.Sprintf("must be from 0 to %d, not %v", maxRegularization, o.Regularization)}
	case o.Regularization > 0 && o.Cut == RatioCut:
		return o, &OptionError{"regularization", "applies only to the normalized cut"}
	}
	for _, k := range ks {
		if o.Assign != KMeans && o.Dimensions != 0 && o.Dimensions != k {
			return o, &OptionError{"dimensions", fmt.Sprintf("must be k when labels are assigned by %s, which takes one eigenvector for each cluster", o.Assign)}
		}
	}
	return o, nil
}

const maxRegularization = 1000

// graphOptions returns how the run cuts a graph into each of ks clusters.
func (r *run) graphOptions(ks []int) (graph.Options, error) {
	o, err := r.Graph.checked(ks)
	r.shared.Settings.Cut, r.shared.Settings.Assign = o.Cut, o.Assign
	return graph.Options{
		Solver: r.solver(), Ratio: o.Cut == RatioCut,
		Assign:     map[Assign]graph.Assign{PivotedQR: graph.PivotedQR, Discretize: graph.Discretize}[o.Assign],
		Dimensions: o.Dimensions, Regularization: o.Regularization, KMeans: r.kmeansOptions(), MaxK: r.MaxK,
		Solving:  func() { r.begin(StageEigen, 0) },
		Labeling: func() { r.begin(StageKMeans, 0) },
	}, err
}
