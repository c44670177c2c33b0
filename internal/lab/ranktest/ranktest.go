package ranktest

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// Test is a statistic and its p-value.
type Test struct {
	Statistic float64 `json:"statistic"`
	P         float64 `json:"p"`
}

// rank ranks values from 1 for the smallest, and gives equal ones their mean
// rank. ties is the sum of t³ - t over the groups of t equal values.
func rank(values []float64) (ranks []float64, ties float64) {
	sorted, order := slices.Clone(values), make([]int, len(values))
	floats.Argsort(sorted, order)
	ranks = make([]float64, len(values))
	for lo, hi := 0, 0; lo < len(sorted); lo = hi {
		for hi++; hi < len(sorted) && sorted[hi] == sorted[lo]; {
			hi++
		}
		for _, i := range order[lo:hi] {
			ranks[i] = float64(lo+1+hi) / 2
		}
		t := float64(hi - lo)
		ties += t*t*t - t
	}
	return ranks, ties
}

// Friedman ranks the methods within each block, from 1 for the smallest value,
// and tests whether their mean ranks differ. A block has one value for each method.
func Friedman(blocks [][]float64) (meanRanks []float64, test Test) {
	n, k := float64(len(blocks)), float64(len(blocks[0]))
	meanRanks = make([]float64, len(blocks[0]))
	var ties, squares float64
	for _, block := range blocks {
		ranks, t := rank(block)
		floats.Add(meanRanks, ranks)
		ties += t
	}
	for j := range meanRanks {
		meanRanks[j] /= n
		squares += math.Pow(meanRanks[j]-(k+1)/2, 2)
	}
	if squares == 0 {
		return meanRanks, Test{0, 1}
	}
	chiSquare := 12 * n * squares / (k * (k + 1)) / (1 - ties/(n*(k*k*k-k)))
	return meanRanks, Test{chiSquare, mathext.GammaIncRegComp((k-1)/2, chiSquare/2)}
}

// The most differences, without and with ties or zeros, for which the p-value is exact, as in SciPy.
const maxExact, maxExactTied = 50, 13

// Wilcoxon is the two-sided signed-rank test of whether paired differences
// centre on zero. It leaves out those that are zero.
func Wilcoxon(differences []float64) Test {
	nonzero := slices.DeleteFunc(slices.Clone(differences), func(d float64) bool { return d == 0 })
	sizes := make([]float64, len(nonzero))
	for i, d := range nonzero {
		sizes[i] = math.Abs(d)
	}
	ranks, ties := rank(sizes)
	var positive float64
	for i, d := range nonzero {
		if d > 0 {
			positive += ranks[i]
		}
	}
	n := float64(len(nonzero))
	total := n * (n + 1) / 2
	statistic := min(positive, total-positive)
	plain := ties == 0 && len(nonzero) == len(differences)
	if n == 0 || len(differences) <= maxExactTied || plain && len(differences) <= maxExact {
		return Test{statistic, min(2*chanceOfAtMost(ranks, statistic), 1)}
	}
	deviation := math.Sqrt((n*(n+1)*(2*n+1) - ties/2) / 24)
	return Test{statistic, math.Erfc((total/2 - statistic) / deviation / math.Sqrt2)}
}

// chanceOfAtMost returns the chance that the ranks which a fair coin picks add up to at most sum.
func chanceOfAtMost(ranks []float64, sum float64) float64 {
	// Ranks are whole or half, so twice a sum is an index.
	chance := make([]float64, int(2*sum)+1)
	chance[0] = 1
	for _, r := range ranks {
		for s := len(chance) - 1; s >= int(2*r); s-- {
			chance[s] += chance[s-int(2*r)]
		}
		floats.Scale(0.5, chance)
	}
	return floats.Sum(chance)
}
