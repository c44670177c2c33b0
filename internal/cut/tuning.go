package cut

// Tuning is the constants of the cutter, each with what it buys.
type Tuning struct {
	// Valley is the share of the bisection below which a cut is a valley. A cut across a strip is about 1, and across a cloud more.
	Valley float64
	// Doubt is the allowance for chance, in standard errors of the rows on a bisection. It keeps small clouds and thin lines whole.
	Doubt float64
	// MostRows is what an anchor counts as at most. Past that a cut varies more with where the anchors fell, and long thin shapes would break.
	MostRows float64
	// Empty is the share of the bisection below which a cut is a valley however few rows say so.
	Empty float64
	// LeastDoubt is the share of the doubt that is left in many dimensions, where chance leaves no gaps.
	LeastDoubt float64
	// Forgetting is how far a bisection follows a thinner cut that was merged, so that the chance gaps of a line raise the bar for the next.
	Forgetting float64
	// Modularity parts structured data where it has no valleys. Its resolution is Mixing, times the density of the
	// links between clusters, which keeps a much mixed graph from running together. Observed edges add Resolution.
	// Rows, whose links have no scale of their own, add Leak for each cluster, so that many are parted as readily as few.
	Mixing, Resolution, Leak float64
	// Modular is the clarity of a split by modularity that cuts nothing. It is low, so that a valley round a tenth as many rows outranks it.
	Modular float64
	// Sufficient is the clarity of the least clear valley, times the entropy of the clusters, from which rows need no
	// modularity. It keeps curved and skewed clusters whole where they stand well apart.
	Sufficient float64
	// Linear is the factor by which a valley must be deeper in a single column, to keep a cloud there whole.
	Linear float64
	// SmallWorld bounds the steps across a network, over those across a random graph. A mesh takes more, and has only valleys.
	SmallWorld float64
	// Floor, times the root of its neighbour's rows, is the evidence that a cluster needs where k is chosen. Lumps in a cloud's tail have less.
	Floor float64
	// Loosening is the factor by which a given k widens what counts as a valley, before a doubtful group gets a cluster.
	// It also eases the doubt for rows that are no cloud, before they are called one cluster.
	Loosening float64
	// Eagerness is the share of the clusters that merge in one round. More is faster, and less orderly.
	Eagerness float64
	// Sweeps of single moves put each border in its valley.
	Sweeps int
	// Damping weighs the eigenvectors of an affinity as a random walk would.
	Damping float64
	// LeastCluster is the share of an even cluster that a rare group weighs in k-means, which would otherwise rather halve a large one.
	LeastCluster float64
	// Trust is the share of the tree's modularity that the eigenvectors' clusters of a network must reach. Those of whiskers do not.
	Trust float64
	// Clearly is the factor by which the cut along loosened valleys must be lower than the eigenvectors', which prefer even clusters to long shapes.
	Clearly float64
}

// Default returns the constants that every interface runs with. Tests change one to show what it buys.
func Default() Tuning {
	return Tuning{
		Valley: 0.56, Doubt: 1, MostRows: 7, Empty: 0.09, LeastDoubt: 0.4, Forgetting: 0.45, Floor: 0.2, Loosening: 1.7,
		Mixing: 1.5, Resolution: 0.5, Leak: 0.03, Modular: 0.5, Sufficient: 1, Linear: 0.15, SmallWorld: 2,
		Sweeps: 1, Eagerness: 0.9, Damping: 0.7, LeastCluster: 0.1, Trust: 0.9, Clearly: 1.5,
	}
}
