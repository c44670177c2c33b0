package ascfast

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast/rows"
)

// AutoK, given as k, asks for the number of clusters to be read from the eigenvalues.
const AutoK = -1

// Limits, all far above real use. A request past one is refused before any work.
const (
	MaxClusters  = 10_000
	MaxAnchors   = 100_000
	MaxNeighbors = 256
	MaxColumns   = 1 << 20 // of dense rows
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
	Metric          Metric
	Scale           Scale
	Eigen           Eigen
	// MaxK is the largest answer of AutoK: 50 if zero.
	MaxK int
	// Restarts is the number of k-means runs. Zero picks from 1 to 10.
	Restarts int
	Seed     uint64
	// ColumnNames, if given, are used in messages and kept in the model.
	ColumnNames []string
	// ColumnKinds, if given, says which columns are categories or dates. The model keeps it.
	ColumnKinds []rows.Kind
	// Graph applies to graphs, similarity matrices and NeighborGraph. Setting any
	// of it but Tolerance for rows has the learned graph of the anchors cut as a given graph is.
	Graph GraphOptions
	Runtime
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
)

// Affinity is how ASC links its anchors.
type Affinity string

// The affinities. The zero value means Learned.
const (
	Learned       Affinity = "learned"   // by the rows that two anchors share
	Gaussian      Affinity = "gaussian"  // the paper's Algorithm 1 as written
	NeighborGraph Affinity = "neighbors" // no anchors: the exact neighbour graph of all rows
)

// Metric is the distance between rows.
type Metric string

// The metrics. The zero value means Euclidean.
const (
	Euclidean Metric = "euclidean"
	Cosine    Metric = "cosine"
)

// Scale is how columns are rescaled before distances are taken.
type Scale string

// The scalings. The zero value means Unscaled.
const (
	Unscaled Scale = "none"
	Standard Scale = "standard"
	MinMax   Scale = "minmax"
	TFIDF    Scale = "tfidf"
)

// Eigen is an eigensolver.
type Eigen string

// The eigensolvers. The zero value means AutoEigen.
const (
	AutoEigen Eigen = "auto"
	Dsyevr    Eigen = "dsyevr"
	Iterative Eigen = "iterative"
)

// checked returns the options with their defaults filled in, or what is wrong with them.
func (o Options) checked() (Options, error) {
	for _, err := range []error{
		oneOf("method", &o.Method, ASC, NJW, LSC, PIC, Nystrom),
		oneOf("affinity", &o.Affinity, Learned, Gaussian, NeighborGraph),
		oneOf("metric", &o.Metric, Euclidean, Cosine),
		oneOf("scale", &o.Scale, Unscaled, Standard, MinMax, TFIDF),
		oneOf("eigen", &o.Eigen, AutoEigen, Dsyevr, Iterative),
		within("anchors", o.Anchors, MaxAnchors),
		within("neighbors", o.Neighbors, MaxNeighbors),
		within("max-k", o.MaxK, MaxClusters),
		within("restarts", o.Restarts, 10_000),
	} {
		if err != nil {
			return o, err
		}
	}
	switch {
	case !(o.Sigma >= 0) || math.IsInf(o.Sigma, 0):
		return o, &OptionError{"sigma", fmt.Sprintf("must be a positive number, not %v", o.Sigma)}
	case !(o.Graph.Tolerance >= 0 && o.Graph.Tolerance < 1):
		return o, &OptionError{"tolerance", fmt.Sprintf("must be between 0 and 1, not %v", o.Graph.Tolerance)}
	case o.Sigma > 0 && o.Method == ASC && o.Affinity != Gaussian:
		return o, &OptionError{"sigma", "applies only to the gaussian affinity and to methods other than asc"}
	case o.Affinity == NeighborGraph && o.Method != ASC:
		return o, &OptionError{"affinity", fmt.Sprintf("cannot be neighbors with the method %s", o.Method)}
	case o.RandomLandmarks && o.Method != LSC:
		return o, &OptionError{"landmarks", "applies only to the method lsc"}
	}
	if o.MaxK == 0 {
		o.MaxK = 50
	}
	return o, nil
}

// oneOf checks a choice, and sets an empty one to the first that is allowed.
func oneOf[T ~string](option string, value *T, allowed ...T) error {
	if *value == "" {
		*value = allowed[0]
	}
	if !slices.Contains(allowed, *value) {
		return &OptionError{option, fmt.Sprintf("must be one of %v, not %q", allowed, *value)}
	}
	return nil
}

func within(option string, value, limit int) error {
	if value < 0 || value > limit {
		return &OptionError{option, fmt.Sprintf("must be from 1 to %d, not %d", limit, value)}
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
