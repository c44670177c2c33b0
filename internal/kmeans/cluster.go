package kmeans

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Options tunes Cluster. The zero value works.
type Options struct {
	SIMD kernel.SIMD
	Seed uint64
	// Restarts is the number of runs. Zero picks from 1 to 10, fewer for large problems.
	Restarts int
	// Steps bounds the Lloyd steps of a run: 100 if zero.
	Steps int
	// Trace, if set, is told each run's inertia after seeding (step 0) and after each step. Calls never overlap.
	Trace func(restart, step int, inertia float64)
}

// Result is the outcome of one run.
type Result struct {
	// Centres has fewer than k points where the data has fewer distinct ones.
	Centres kernel.Points
	Labels  []int32
	Inertia float64
}

const (
	defaultSteps = 100
	// restartBudget is the multiply-adds of one assignment, summed over restarts, that the default allows.
	restartBudget = 20e6
)

// Cluster returns the run of k-means with the lowest inertia. Weights are
// positive, or nil where all are equal.
func Cluster(pool *parallel.Pool, points kernel.Points, weights []float32, k int, opts Options) (Result, error) {
	results, err := Restarts(pool, points, weights, k, opts)
	if err != nil {
		return Result{}, err
	}
	return slices.MinFunc(results, func(a, b Result) int { return cmp.Compare(a.Inertia, b.Inertia) }), nil
}

// Restarts returns every run of k-means, for callers that judge them by a measure of their own.
func Restarts(pool *parallel.Pool, points kernel.Points, weights []float32, k int, opts Options) ([]Result, error) {
	if k < 1 || points.Len() == 0 || weights != nil && len(weights) != points.Len() {
		return nil, errors.New("k-means needs a positive k, some points, and one weight a point or none")
	}
	if opts.Restarts <= 0 {
		opts.Restarts = min(max(int(restartBudget/(float64(len(points.Values))*float64(k))), 1), 10)
	}
	data := NewData(opts.SIMD, points, weights, kernel.Sequence(points.Len()))
	results := make([]Result, opts.Restarts)
	outer, inner := pool, pool.Serial()
	if opts.Restarts == 1 || opts.Restarts < pool.Threads() && points.Len() >= pool.Threads()*assignBlock {
		outer, inner = inner, outer
	}
	var tracing sync.Mutex
	err := outer.Try(opts.Restarts, func(_, restart int) error {
		run := NewRun(data, opts.Seed, uint64(restart))
		if opts.Trace != nil {
			run.trace = func(step int) {
				tracing.Lock()
				defer tracing.Unlock()
				run.accumulate()
				opts.Trace(restart, step, run.Inertia())
			}
		}
		if err := run.SeedGreedily(inner, k); err != nil {
			return err
		}
		err := run.Lloyd(inner, cmp.Or(opts.Steps, defaultSteps))
		results[restart] = Result{run.Centres(), run.Labels(), run.Inertia()}
		return err
	})
	return results, err
}
