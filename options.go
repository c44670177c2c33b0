package ascfast

import (
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/rows"
)

// AutoK, given as k, asks for the number of clusters to be chosen.
const AutoK = -1

// Limits, all far above real use. A request past one is refused before any work.
const (
	MaxClusters  = method.MaxClusters
	MaxAnchors   = method.MaxAnchors
	MaxNeighbors = 256
	MaxColumns   = method.MaxColumns // of dense rows
	// MaxLinks bounds the rows of a neighbour graph times the neighbours of each.
	MaxLinks = method.MaxLinks
	// MaxDenseNodes is the largest side of a dense table of similarities, whose copy then takes 80 GB.
	MaxDenseNodes = 100_000
	// MaxExactRows bounds the rows of NJW and PIC, whose affinity takes 8 bytes for each pair of rows: 5 GB at the limit.
	MaxExactRows = method.MaxExactRows
	// MaxGaussianAnchors bounds the anchors of the Gaussian affinity, whose matrix is dense.
	MaxGaussianAnchors = method.MaxGaussianAnchors
	// MaxNystromLandmarks bounds the landmarks of Nystrom, whose time grows with their cube.
	MaxNystromLandmarks = method.MaxNystromLandmarks
)

// Options tunes a fit. The zero value is right for most data.
type Options struct {
	Method   Method
	Affinity Affinity
	// Sigma is the width of the Gaussian exp(-d²/2σ²), in the units left after
	// Scale. Zero picks it from the data.
	Sigma float64
	// Anchors is m of the paper. Zero picks it from the data.
	Anchors int
	// Neighbors is s of the paper, the anchors that describe a row: 3 if zero.
	// Under NeighborGraph it is the neighbours of each row.
	Neighbors int
	// RandomLandmarks makes LSC draw its landmarks instead of running k-means.
	RandomLandmarks bool
	// ExactSearch makes NeighborGraph find the true neighbours of any number of rows, in up to quadratic time.
	ExactSearch bool
	Metric      Metric
	Scale       Scale
	Eigen       Eigen
	// MinK and MaxK bound the answer of AutoK. One that is zero, or is not reached, changes nothing.
	MinK, MaxK int
	// MinSize is the fewest rows that a cluster may have. Zero leaves that to the evidence.
	MinSize int
	// Outliers gives rows that belong to no cluster the label [NoCluster], in the fit and in its model.
	Outliers bool
	// Levels asks for Result.Levels in full where k is given, which costs time. Without k they always are.
	Levels bool
	// Map asks for a place in the plane for every row: see [Model.Map], or without a model Result.Map.
	Map bool
	// Restarts is the number of k-means runs. Zero picks from 1 to 32, by their cost.
	Restarts int
	Seed     uint64
	// ColumnNames, if given, are used in messages and kept in the model.
	ColumnNames []string
	// ColumnKinds, if given, says which columns are categories or dates. The model keeps it.
	ColumnKinds []rows.Kind
	// ColumnFills, if given, is what the caller put in each column for a missing value. The model keeps it.
	ColumnFills []float64
	// LearnFrom, if given, has a class for each row, negative where it is not known.
	// The columns are then weighed by how well they tell those classes apart.
	LearnFrom []int32
	// Graph tunes the cut of a given graph, of NeighborGraph, or of the Learned graph of the anchors.
	Graph GraphOptions
	Runtime

	// unspread is set for the second try after [method.ErrBetweenRows].
	unspread bool
	// expected is the number of clusters that a further try is sized for, after [method.Training.Outgrown].
	expected int

	// tuning lets a test switch a rule off.
	tuning *method.Tuning
}

// Method is a clustering algorithm.
type Method string

// The methods. The zero value means ASC.
const (
	ASC     Method = "asc"     // anchor-based spectral clustering
	NJW     Method = "njw"     // exact, after Ng, Jordan and Weiss
	LSC     Method = "lsc"     // landmark-based, after Chen and Cai
	PIC     Method = "pic"     // power iteration
	Nystrom Method = "nystrom" // the Nyström extension
	LDMGI   Method = "ldmgi"   // local discriminant models, after Yang and others
)

// Affinity is how ASC links its anchors.
type Affinity string

// The affinities. The zero value means Learned.
const (
	Learned       Affinity = "learned"   // by the rows that two anchors share
	Gaussian      Affinity = "gaussian"  // the paper's Algorithm 1 as written
	NeighborGraph Affinity = "neighbors" // no anchors: the neighbour graph of all rows
)

// Metric is the distance between rows.
type Metric string

// The metrics. The zero value means AutoMetric.
const (
	// AutoMetric, under AutoScale, is Cosine for sparse counts and Haversine for columns named as latitude and longitude. Otherwise it is Euclidean.
	AutoMetric Metric = "auto"
	Euclidean  Metric = "euclidean"
	Cosine     Metric = "cosine"
	Haversine  Metric = "haversine"
)

// Scale is how columns are rescaled before distances are taken.
type Scale string

// The scalings. The zero value means AutoScale.
const (
	// AutoScale is TFIDF for sparse counts, Balanced for columns that are plainly in different units, and otherwise Unscaled.
	AutoScale Scale = "auto"
	Unscaled  Scale = "none"
	Standard  Scale = "standard"
	MinMax    Scale = "minmax"
	TFIDF     Scale = "tfidf"
	// Balanced divides a column by a robust spread, and weighs it by the structure that it shows.
	Balanced Scale = "balanced"
	// LearnedScale is no choice, but what Settings has after LearnFrom.
	LearnedScale Scale = "learned"
)

// Eigen is an eigensolver.
type Eigen string

// The eigensolvers. The zero value means AutoEigen.
const (
	AutoEigen Eigen = "auto"
	Dsyevr    Eigen = "dsyevr"
	Iterative Eigen = "iterative"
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
	// Zero adds none and sets loose nodes aside, and Unregularized does neither.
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

// checkKs refuses numbers of clusters that n rows or nodes cannot have, or that the eigenvectors asked for cannot give.
func (o Options) checkKs(ks []int, n int) error {
	if len(ks) == 0 {
		return &OptionError{"k", "has no value"}
	}
	for _, k := range ks {
		if err := checkK(k, n); err != nil {
			return err
		}
		if k == AutoK && o.MinK > n {
			return &OptionError{"min-k", fmt.Sprintf("is %d, but there are only %d rows; ask for fewer", o.MinK, n)}
		} else if k == AutoK {
			k = max(o.MinK, 1)
		}
		if o.MinSize > n/k {
			return &OptionError{"min-size", fmt.Sprintf("must be at most %d, so that %d rows can fill %d of that size, not %d", n/k, n, k, o.MinSize)}
		}
	}
	if g := o.Graph; g.Assign != KMeans && g.Dimensions != 0 && slices.ContainsFunc(ks, func(k int) bool { return k != g.Dimensions }) {
		return &OptionError{"dimensions", fmt.Sprintf("must equal %s under %s, which takes one eigenvector for each cluster", o.spell("k", ""), o.spell("assign", string(g.Assign)))}
	}
	return nil
}

// checkK refuses a number of clusters that n rows or nodes cannot have.
func checkK(k, n int) error {
	switch {
	case n == 0:
		return &DataError{Row: -1, Column: -1, Err: ErrEmpty}
	case k == AutoK:
		return nil
	case k < 1 || k > MaxClusters:
		return &OptionError{"k", fmt.Sprintf("must be from 1 to %d, not %d", MaxClusters, k)}
	case k > n:
		return &DataError{Row: -1, Column: -1, Err: fmt.Errorf("%w: k is %d, but there are only %d; ask for fewer", ErrTooFewRows, k, n)}
	}
	return nil
}
