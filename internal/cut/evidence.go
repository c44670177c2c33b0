package cut

import "math"

// cluster is what the evidence needs to know of a set of nodes.
type cluster struct {
	volume, count float64
	// bisection is the weight of a cut through its middle: about the heaviest that was merged to form it.
	bisection float64
	// structured says that modularity may part it from another such cluster.
	structured bool
}

// evidence judges the splits of one graph.
type evidence struct {
	Tuning
	// rows says that the links were learned from rows, and not observed.
	rows bool
	// stride is the count of one sampled row, and observed the independent observations in one unit of count.
	stride, observed float64
	// resolution is the weight between two clusters, over the product of their volumes, at which modularity gains nothing by parting them.
	// chance is that weight at a resolution of 1.
	resolution, chance float64
}

const (
	// clearest caps the clarity of a valley. Past it, only distance can tell splits apart.
	clearest = 4
	// leastCut is the share of one observation that even an empty valley is taken to hold.
	leastCut = 0.002
	// sureGain lets the doubt fade out once the rows are some dozens.
	sureGain = 2
	// leastEvidence is more than one row can have, and less than two that stand well apart.
	leastEvidence = 1
)

// valleyBounds returns the cut that a cloud like c would just pass for a valley, and the least that any cut counts as.
func (e *evidence) valleyBounds(c cluster) (passing, least float64) {
	if c.bisection <= 0 || c.count <= 0 {
		return 0, 1
	}
	// A quarter of a clique's volume lies on its bisection, and less of any other graph's.
	observations := c.count * e.observed * min(c.bisection/c.volume, 0.25)
	// The root of a count has a standard error that does not depend on the count.
	sure := max(1-e.Doubt/math.Sqrt(observations), 0)
	return e.Valley * c.bisection * min(max(sureGain*sure*sure, e.Empty), 1), leastCut * c.bisection / observations
}

func thinner(a, b cluster) cluster {
	if a.bisection > b.bisection {
		return b
	}
	return a
}

// valley returns how much clearer a cut of the given weight is than one through the thinner of its sides, as a logarithm.
func (e *evidence) valley(a, b cluster, weight float64) float64 {
	passing, least := e.valleyBounds(thinner(a, b))
	return min(max(math.Log(passing/(weight+least)), -clearest), clearest)
}

// clarity is positive for a split that has support: as a valley or, in structured data, by modularity.
func (e *evidence) clarity(a, b cluster, weight float64) float64 {
	clarity := e.valley(a, b, weight)
	if a.structured || b.structured {
		return max(clarity, e.Modular*(1-e.modular(&a, &b, weight)))
	}
	return clarity
}

// modular returns the weight of a cut over that at which modularity gains nothing by it. Modularity alone
// merges small clusters and halves large ones, so the cut counts for less the thinner it is beside the bisection.
func (e *evidence) modular(a, b *cluster, weight float64) float64 {
	// A cut through a cloud of many dimensions is about twice that through either half.
	// Without a low bound on the penalty, the clusters of a much mixed graph would all run together.
	const cloud, least, most = 2, 0.1, 1.5
	return weight / a.volume / b.volume / e.resolution * min(max(weight/(cloud*min(a.bisection, b.bisection)+leastVolume), least), most)
}

// resolve sets the resolution for some clusters, with the given weight between them all.
func (e *evidence) resolve(clusters []cluster, between float64) {
	var before, pairs float64
	for _, c := range clusters {
		before, pairs = before+c.volume, pairs+2*before*c.volume
	}
	if e.resolution = e.chance * e.Resolution; e.rows {
		e.resolution = e.chance * e.Leak * math.Exp(entropy(clusters))
	}
	if pairs > 0 {
		e.resolution += e.Mixing * between / pairs
	}
}

// of returns the evidence for a split of the given clarity: that, times about the rows on its
// smaller side but one. As in Ward's cost, two equal sides count for half.
func (e *evidence) of(a, b cluster, clarity float64) float64 {
	if clarity <= 0 {
		return clarity
	}
	x, y := a.count/e.stride-1, b.count/e.stride-1
	if x <= 0 || y <= 0 {
		return 0
	}
	return clarity / (1/x + 1/y)
}

// needed returns the evidence with which a split stands out, where k is chosen.
func (e *evidence) needed(a, b cluster) float64 {
	return leastEvidence + e.Floor*math.Sqrt(max(a.count, b.count)/e.stride)
}

// join returns the union of two clusters with the given weight between them.
func (e *evidence) join(a, b cluster, weight float64) cluster {
	c := cluster{a.volume + b.volume, a.count + b.count, max(a.bisection, b.bisection, weight), a.structured || b.structured}
	if 0 < weight && weight < c.bisection {
		// A cut says the more of the middle, the more evenly it divides.
		c.bisection *= math.Pow(weight/c.bisection, e.Forgetting*2*min(a.volume, b.volume)/c.volume)
	}
	return c
}
