package describe

import (
	"cmp"
	"math"
	"slices"
)

// Cluster describes one cluster.
type Cluster struct {
	Size int `json:"size"`
	// Typical has row numbers from 0, the most typical first. In a graph they are the most central nodes.
	Typical []int `json:"typical"`
	// IDs names the typical rows, where the input has ids.
	IDs []string `json:"ids,omitempty"`
	// Columns begins with the one that best tells the cluster from the rest. It is empty where none does.
	Columns []Column `json:"columns"`
	// Inside, for a graph, is the share of the weight of the cluster's edges that stays within it.
	Inside float64 `json:"inside,omitempty"`
}

// Column says how a cluster differs from all other rows in one column.
type Column struct {
	// Index is the column's place from 0.
	Index   int        `json:"-"`
	Name    string     `json:"name"`
	Differs Difference `json:"differs"`
	// Level is that of a category.
	Level string `json:"level,omitempty"`
	// Mean is the cluster's and Rest that of the other rows, in the input's units. Dates are
	// seconds since 1970. For a level or a word they are the shares of rows that have it.
	Mean float64 `json:"mean"`
	Rest float64 `json:"rest"`
	// Effect is their distance in standard deviations.
	Effect float64 `json:"effect"`
}

// Difference is a way in which a cluster stands out.
type Difference string

// A number is high or low, and a date late or early. A cluster is rich in a level
// of a category, or in rows that have a sparse column, such as a word.
const (
	High  Difference = "high"
	Low   Difference = "low"
	Late  Difference = "late"
	Early Difference = "early"
	Level Difference = "level"
	Has   Difference = "has"
)

// moments are a mean and a mean square, or their weighted sums.
type moments struct{ mean, square float64 }

func (m *moments) add(other moments, weight float64) {
	m.mean += weight * other.mean
	m.square += weight * other.square
}

func (m moments) variance() float64 { return max(m.square-m.mean*m.mean, 0) }

// indicator returns the moments of what is 1 in a share of the rows, and 0 in the others.
func indicator(share float64) moments { return moments{share, share} }

// contrast returns the mean of the rows outside a cluster, which has the given share
// of all weight, and the signed distance of the cluster's mean in standard deviations.
func contrast(own, all moments, share float64) (rest, effect float64) {
	// Constant sides would be infinitely far apart, and rounding would pass for a difference.
	const leastVariance, rounding = 1e-3, 1e-9
	others := moments{(all.mean - share*own.mean) / (1 - share), (all.square - share*own.square) / (1 - share)}
	gap := own.mean - others.mean
	variance := (own.variance()+others.variance())/2 + leastVariance*gap*gap + rounding*all.square
	if !(variance > 0) {
		return others.mean, 0
	}
	return others.mean, gap / math.Sqrt(variance)
}

// best keeps the few items of the highest scores, highest first. Of equals, the first offered wins.
type best[T any] struct {
	limit  int
	scores []float64
	items  []T
}

// wants reports whether an item of the score would be kept.
func (b *best[T]) wants(score float64) bool {
	return len(b.scores) < b.limit || score > b.scores[b.limit-1]
}

func (b *best[T]) offer(score float64, item T) {
	if !b.wants(score) {
		return
	}
	at, _ := slices.BinarySearchFunc(b.scores, score, func(kept, score float64) int { return cmp.Or(cmp.Compare(score, kept), -1) })
	last := min(len(b.scores), b.limit-1)
	b.scores, b.items = slices.Insert(b.scores[:last], at, score), slices.Insert(b.items[:last], at, item)
}

// listed is how many rows and columns describe each of k clusters. It keeps the report of many clusters small.
func listed(k int) (rows, columns int) {
	return min(max(5000/k, 1), 5), min(max(6000/k, 1), 10)
}

// roundTo rounds x to the given number of digits of a scale.
func roundTo(x, scale float64, digits int) float64 {
	if !(scale > 1e-290) || math.IsInf(scale, 0) {
		return x
	}
	if places := digits - 1 - int(math.Floor(math.Log10(scale))); places < 0 {
		x = math.Round(x/math.Pow10(-places)) * math.Pow10(-places)
	} else {
		x = math.Round(x*math.Pow10(places)) / math.Pow10(places)
	}
	if x == 0 {
		return 0 // never -0
	}
	return x
}
