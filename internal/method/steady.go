package method

import (
	"gonum.org/v1/gonum/floats"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/metrics"
)

// Up to these rows and clusters a fit takes a few milliseconds, and can be tried several times.
const trialRows, trialClusters = 1500, 32

// steadiest is [Training.learned] on the anchors, of several draws, whose clusters agree most with those
// of the others. Among few rows the anchors' luck would otherwise decide between answers that are nearly as good.
func (t *Training) steadiest() (*Problem, error) {
	n := t.points.Len()
	if n > trialRows || t.K > trialClusters || t.K == 1 && !t.AutoK || t.AnchorCount(n) == n || t.Trials < 3 {
		return t.learned()
	}
	t.Begin(work.Anchors, 0)
	seedOf := func(trial int) uint64 { return t.Seed*uint64(t.Trials) + uint64(trial) }
	labels := make([][]int32, t.Trials)
	err := t.Pool.Try(t.Trials, func(_, i int) (err error) {
		trial := *t
		trial.Pool, trial.Clock, trial.Seed = t.Pool.Serial(), nil, seedOf(i)
		labels[i], err = trial.roughLabels()
		return err
	})
	if err != nil {
		return nil, err
	}
	agreement := make([]float64, t.Trials)
	for i := range labels {
		for j := range i {
			ari := metrics.ARI(labels[i], labels[j])
			agreement[i], agreement[j] = agreement[i]+ari, agreement[j]+ari
		}
	}
	t.Seed = seedOf(floats.MaxIdx(agreement))
	return t.learned()
}

// roughLabels gives each point the cluster of its nearest anchor, under the cutter's defaults.
func (t *Training) roughLabels() ([]int32, error) {
	p, err := t.learned()
	if err != nil {
		return nil, err
	}
	k := t.K
	if t.AutoK {
		k = cut.AutoK
	}
	found, err := cut.Cut(p.Problem, []int{k}, cut.Options{Env: t.Env, Tuning: t.Cut, KMeans: kmeans.Options{SIMD: t.SIMD, Seed: t.Seed, Restarts: 4}})
	if err != nil {
		return nil, err
	}
	near, err := kernel.Nearest(t.Pool, t.SIMD, t.points, p.Positions, 1)
	for i := 0; i < len(near.Index) && err == nil; i++ {
		near.Index[i] = found[0].Labels[near.Index[i]]
	}
	return near.Index, err
}
