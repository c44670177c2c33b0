package compare

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/rows"
)

// Tuning is the choice of σ and scaling by cross-validation on the labels. It is made
// once for each method and data set, with the first listed anchors and neighbours.
type Tuning struct {
	// Runs is the most seeds for a candidate. None is a reported seed, so luck cannot be chosen.
	Runs int
	// Rows, if positive, bounds the dense rows that candidates are tried on.
	Rows int
}

const (
	folds = 10
	// tuningSeeds is how far the seeds of tuning lie from the reported ones.
	tuningSeeds = 1 << 32
)

// fits returns the number of fits that tuning takes.
func (t Tuning) fits(candidates int) (fits int) {
	for run := 0; run < t.Runs && candidates > 1; run++ {
		fits, candidates = fits+candidates, (candidates+1)/2
	}
	return fits
}

// tune returns the candidate of the best held-out purity, or the first if none runs.
// The worse half drops out after each seed: hopeless widths are also the slowest to solve.
func (r *runner) tune(data Data, candidates []variant) (variant, error) {
	data = data.thinned(r.Tuning.Rows, r.Options.Seed)
	purity := map[variant]float64{}
	for run := 0; run < r.Tuning.Runs && len(candidates) > 1; run++ {
		seed := r.Options.Seed + tuningSeeds + uint64(run)
		for _, v := range candidates {
			result, err := r.fit(data, v, seed)
			if refused(err) {
				continue
			} else if err != nil {
				return v, err
			}
			classes, labels := scored(data.Classes, result.Labels)
			purity[v] += heldOutPurity(classes, labels, seed)
		}
		slices.SortStableFunc(candidates, func(a, b variant) int { return cmp.Compare(purity[b], purity[a]) })
		candidates = candidates[:(len(candidates)+1)/2]
	}
	return candidates[0], nil
}

// thinned returns at most size of the rows, or all if size is zero or they are sparse.
func (d Data) thinned(size int, seed uint64) Data {
	if matrix, _ := rows.AsSparse(d.Source); matrix != nil || size == 0 || size >= len(d.Classes) {
		return d
	}
	positions, all := sample.Positions(len(d.Classes), size, seed), d.Classes
	d.Source, d.Classes = sample.Of(d.Source, positions), make([]int32, size)
	for i, position := range positions {
		d.Classes[i] = all[position]
	}
	return d
}

// heldOutPurity deals the rows into folds. It returns the share of rows whose
// class is the commonest of their cluster in the other folds.
func heldOutPurity(classes, labels []int32, seed uint64) float64 {
	type tally struct {
		inFold [folds]int
		total  int
	}
	// byClass holds each cluster's tallies in the order first seen, which settles ties without regard to the map's.
	tallies, byClass := map[[2]int32]*tally{}, map[int32][]*tally{}
	for at, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(classes)) {
		key := [2]int32{labels[i], classes[i]}
		if tallies[key] == nil {
			tallies[key] = new(tally)
			byClass[labels[i]] = append(byClass[labels[i]], tallies[key])
		}
		tallies[key].inFold[at%folds]++
		tallies[key].total++
	}
	right := 0
	for _, cluster := range byClass {
		for fold := range folds {
			most, heldOut := 0, 0
			for _, t := range cluster {
				if others := t.total - t.inFold[fold]; others > most {
					most, heldOut = others, t.inFold[fold]
				}
			}
			right += heldOut
		}
	}
	return float64(right) / float64(max(len(classes), 1))
}
