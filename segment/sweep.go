package segment

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/eigen"
)

// sweepCut splits the nodes of a dense graph as Shi and Malik do: it orders them by
// the second eigenvector, and cuts that order where the normalised cut is least.
// The diagonal counts, since a node stands for many pixels that are linked to each other.
func sweepCut(solver eigen.Solver, w []float64, n int) (side []bool, err error) {
	degree, normalised := make([]float64, n), make([]float64, n*n)
	for i := range degree {
		degree[i] = floats.Sum(w[i*n : (i+1)*n])
	}
	// The first eigenvector is taken out, since it ties with the second where the graph falls apart.
	volume := floats.Sum(degree)
	for at, weight := range w {
		scale := math.Sqrt(degree[at/n] * degree[at%n])
		normalised[at] = weight/scale - scale/volume
	}
	pairs, err := solver.Top(normalised, n, 1)
	if err != nil {
		return nil, err
	}
	second, order := make([]float64, n), make([]int, n)
	for i := range second {
		second[i] = pairs.Vectors[i] / math.Sqrt(degree[i])
	}
	floats.ArgsortStable(second, order)
	best, least := 0, math.Inf(1)
	for split := 1; split < n; split++ {
		if cost := normalisedCut(w, degree, order[:split], order[split:]); cost < least {
			best, least = split, cost
		}
	}
	side = make([]bool, n)
	for _, node := range order[:best] {
		side[node] = true
	}
	return side, nil
}

// normalisedCut sums afresh, since a running sum would lose a thin cut beside the paper's huge weights.
func normalisedCut(w, degree []float64, left, right []int) float64 {
	var cut, leftVolume, rightVolume float64
	for _, j := range right {
		rightVolume += degree[j]
	}
	for _, i := range left {
		leftVolume += degree[i]
		row := w[i*len(degree):]
		for _, j := range right {
			cut += row[j]
		}
	}
	return cut/leftVolume + cut/rightVolume
}
