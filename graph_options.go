package ascfast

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
