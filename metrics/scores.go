package metrics

import "math"

// Scores compare clusters with true classes. Each is 1 where they agree fully.
type Scores struct {
	// NMI is the mutual information over the arithmetic mean of the two entropies.
	NMI float64 `json:"nmi"`
	// ARI is the adjusted Rand index, which is near 0 for random labels.
	ARI float64 `json:"ari"`
	// Purity is the share of rows that are in their cluster's commonest class.
	Purity float64 `json:"purity"`
	// Accuracy is the share of rows that are right under the best one-to-one
	// matching of clusters to classes.
	Accuracy float64 `json:"accuracy"`
}

// Scores returns the scores of the rows added so far. They are NaN for an empty table.
func (t *Table) Scores() Scores {
	c := t.compact()
	return Scores{NMI: c.nmi(), ARI: c.ari(), Purity: c.purity(), Accuracy: c.accuracy()}
}

// NMI returns Scores.NMI, or NaN where the slices are empty or differ in length.
func NMI(truth, labels []int32) float64 { return score(truth, labels, (*counts).nmi) }

// ARI returns Scores.ARI, or NaN where the slices are empty or differ in length.
func ARI(truth, labels []int32) float64 { return score(truth, labels, (*counts).ari) }

// Purity returns Scores.Purity, or NaN where the slices are empty or differ in length.
func Purity(truth, labels []int32) float64 { return score(truth, labels, (*counts).purity) }

// Accuracy returns Scores.Accuracy, or NaN where the slices are empty or differ in length.
func Accuracy(truth, labels []int32) float64 { return score(truth, labels, (*counts).accuracy) }

func score(truth, labels []int32, measure func(*counts) float64) float64 {
	var t Table
	if t.Add(truth, labels) != nil {
		return math.NaN()
	}
	return measure(t.compact())
}

func (c *counts) nmi() float64 {
	if c.rows == 0 {
		return math.NaN()
	}
	if c.identical() {
		return 1
	}
	n := float64(c.rows)
	var information float64
	for class, cells := range c.cells {
		for _, cell := range cells {
			expected := float64(c.classSizes[class]) * float64(c.clusterSizes[cell.cluster]) / n
			information += float64(cell.count) / n * math.Log(float64(cell.count)/expected)
		}
	}
	return max(0, 2*information/(entropy(c.classSizes, n)+entropy(c.clusterSizes, n)))
}

func entropy(sizes []int64, n float64) float64 {
	var sum float64
	for _, size := range sizes {
		share := float64(size) / n
		sum -= share * math.Log(share)
	}
	return sum
}

// ari follows Hubert and Arabie (1985). Pairs are counted in floating point,
// since their products pass 64 bits from about 100,000 rows.
func (c *counts) ari() float64 {
	if c.rows == 0 {
		return math.NaN()
	}
	if c.identical() {
		return 1
	}
	var inBoth float64
	for _, cells := range c.cells {
		for _, cell := range cells {
			inBoth += pairs(cell.count)
		}
	}
	inClass, inCluster := pairs(c.classSizes...), pairs(c.clusterSizes...)
	expected := inClass * inCluster / pairs(c.rows)
	return (inBoth - expected) / ((inClass+inCluster)/2 - expected)
}

// pairs returns the number of pairs within groups of the given sizes.
func pairs(sizes ...int64) float64 {
	var sum float64
	for _, size := range sizes {
		sum += float64(size) * float64(size-1) / 2
	}
	return sum
}

// identical reports whether the clusters are the classes under other names.
// That covers every table for which NMI or ARI would be 0/0.
func (c *counts) identical() bool {
	for _, cells := range c.cells {
		if len(cells) > 1 {
			return false
		}
	}
	return len(c.classSizes) == len(c.clusterSizes)
}

func (c *counts) purity() float64 {
	commonest := make([]int64, len(c.clusterSizes))
	for _, cells := range c.cells {
		for _, cell := range cells {
			commonest[cell.cluster] = max(commonest[cell.cluster], cell.count)
		}
	}
	var right int64
	for _, count := range commonest {
		right += count
	}
	return float64(right) / float64(c.rows)
}

func (c *counts) accuracy() float64 {
	return float64(heaviestMatching(c.cells, len(c.clusterSizes))) / float64(c.rows)
}
