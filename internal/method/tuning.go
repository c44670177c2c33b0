package method

// Tuning is the constants of the default method, each with what it buys.
type Tuning struct {
	// SampleRows gives a group of one row in 10,000 ten rows of the sample.
	SampleRows int
	// RowsPerAnchor is what an anchor needs to be placed and linked.
	RowsPerAnchor int
	// UnknownK is the number of clusters that sizes are chosen for where k is not given.
	UnknownK int
	// LloydSteps make anchors of means, which are less noisy than rows.
	LloydSteps int
	// Mix is s of the paper, the anchors that describe a row.
	Mix int
	// Links is t, the anchors that a row ties together. With RowsPerAnchor rows each, FewerLinks give as sure a graph.
	Links, FewerLinks int
	// MostCandidates bounds the anchors that a row outside the sample is compared with.
	MostCandidates int
}

// Default returns the constants that every interface runs with. Tests change one to show what it buys.
func Default() Tuning {
	return Tuning{
		SampleRows: 100_000, RowsPerAnchor: 20, UnknownK: 25, LloydSteps: 3, Mix: 3, Links: 8, FewerLinks: 5, MostCandidates: 512,
	}
}
