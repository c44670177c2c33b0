package method

import (
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/method/anchor"
)

// Tuning is the constants of the default method, each with what it buys.
type Tuning struct {
	// SampleRows gives a group of one row in 10,000 ten rows of the sample.
	SampleRows int
	// RowsPerAnchor is what an anchor needs to be placed and linked.
	RowsPerAnchor int
	// UnknownK is the number of clusters that sizes are chosen for where k is not given.
	UnknownK int
	// AnchorsPerCluster is the mean below which a chosen k may be all that the anchors can show.
	AnchorsPerCluster int
	// Isolation is that of anchors which have each found a group, so that the graph shows none.
	Isolation float64
	// LloydSteps make anchors of means, which are less noisy than rows.
	LloydSteps int
	// Mix is s of the paper, the anchors that describe a row.
	Mix int
	// Links is t, the anchors that a row ties together. With RowsPerAnchor rows each, FewerLinks give as sure a graph.
	Links, FewerLinks int
	// MostCandidates bounds the anchors that a row outside the sample is compared with.
	MostCandidates int
	// Weighting is how strongly a row ties its anchors.
	Weighting anchor.Weighting
	// ManyDimensions is where valleys stop showing all the structure. Curves and surfaces have fewer, and stay whole.
	ManyDimensions float64
	// Denser, over the root of their number, is the logarithm of the density beside a cloud's from which rows are structured. Chance gives about 1.
	Denser float64
	// Fencing tells outliers from the rows of a cluster.
	Fencing Fencing
	// Refining is the constants of the borders.
	Refining Refining
	// Crowd is when and how very many clouds in many columns get an anchor each.
	Crowd Crowding
	// Trials is the draws of anchors that a small table chooses from, so that seeds agree.
	Trials int
	// Cut is the constants of the cutter.
	Cut cut.Tuning
}

// Default returns the constants that every interface runs with. Tests change one to show what it buys.
func Default() Tuning {
	return Tuning{
		SampleRows: 100_000, RowsPerAnchor: 20, UnknownK: 25, AnchorsPerCluster: 12, Isolation: 3, LloydSteps: 3, Mix: 3, Links: 8, FewerLinks: 5, MostCandidates: 512,
		Fencing:        Fencing{Probes: 16384, Rows: 12, Prior: 50, Tail: 0.0125, Near: 4, Far: 8, Excess: 1.6, Allowance: 1.3, Background: 30},
		Weighting:      anchor.Weighting{Decay: 2.5, Fade: 4, Void: 2, Steep: 6, Pile: 1, Density: 3, Faint: 0.02},
		ManyDimensions: 2.7, Denser: 3.5, Trials: 7, Cut: cut.Default(),
		Refining: Refining{Anchors: 5, Neighbors: 10, Sweeps: 4, RowsPerAnchor: 3, MostCandidates: 64},
		Crowd: Crowding{
			Covering:    anchor.Covering{Founders: 4, Kinship: 1.3, Reach: 0.4, Contrast: 4, Twins: 0.2, Border: 0.25},
			LeastClouds: 64, LeastColumns: 48, Unexplained: 0.3, PilotRows: 4096, PilotShare: 16, PilotYield: 0.25, Covered: 0.85, RowsPerCloud: 48, LeastRows: 8,
		},
	}
}
