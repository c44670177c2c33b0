package ascfast

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// run is one call: its checked options, and what its stages run with.
type run struct {
	Options
	examples *frame.Examples
	env      work.Env
}

func newRun(ctx context.Context, opts Options, in input) (*run, error) {
	opts, err := opts.checked(in)
	if err != nil {
		return nil, err
	}
	backend, err := eigen.NewBackend(string(opts.Backend))
	if err != nil {
		return nil, &OptionError{"backend", fmt.Sprintf("cannot be %q: %v", opts.Backend, err)}
	}
	solver := eigen.Solver{
		Pool: parallel.New(ctx, opts.Threads), Backend: backend, Seed: opts.Seed, Tolerance: opts.Graph.Tolerance,
		Method: map[Eigen]eigen.Method{Dsyevr: eigen.Dsyevr, Iterative: eigen.Iterative}[opts.Eigen],
	}
	if !opts.NoSIMD {
		if solver.SIMD, err = kernel.ParseSIMD(opts.SIMD); err != nil {
			return nil, err
		}
	}
	var watch func(stage string, done, total int)
	if opts.Progress != nil {
		watch = func(stage string, done, total int) { opts.Progress(Progress{Stage(stage), done, total}) }
	}
	return &run{opts, nil, work.Env{Solver: solver, Clock: work.NewClock(watch)}}, nil
}

// Describe returns the path that a Runtime takes in this build, on this machine.
func Describe(rt Runtime) (Info, error) {
	r, err := newRun(context.Background(), Options{Runtime: rt}, denseRows)
	if err != nil {
		return Info{}, err
	}
	return Info{Backend: r.env.Backend.Name(), BLAS: r.env.Backend.Build(), SIMD: r.env.SIMD.String(), Threads: r.env.Pool.Threads()}, nil
}

// asOptionError, when deferred, turns a method's refusal into the caller's error.
func asOptionError(err *error) {
	if refusal, ok := errors.AsType[*method.Refusal](*err); ok {
		*err = &OptionError{refusal.Option, refusal.Problem}
	}
}

// constants returns those of the default method.
func (r *run) constants() method.Tuning {
	if r.tuning != nil {
		return *r.tuning
	}
	return method.Default()
}

// methodConfig returns how the run makes a problem of rows, to be cut into each of ks clusters.
func (r *run) methodConfig(ks ...int) method.Config {
	name := method.Name(r.Method)
	if r.Method == ASC {
		name = method.Name(r.Affinity)
	}
	return method.Config{
		Env: r.env, Method: name, K: max(slices.Max(ks), 0), AutoK: slices.Contains(ks, AutoK), SeveralK: len(ks) > 1, Outliers: r.Outliers, MinSize: r.MinSize,
		Anchors: r.Anchors, Neighbors: r.Neighbors, Sigma: r.Sigma, RandomLandmarks: r.RandomLandmarks, ExactSearch: r.ExactSearch, Expected: r.expected,
		Frame: r.frameOptions(), Tuning: r.constants(), Spell: r.spell,
	}
}

// frameOptions returns how the run turns rows into points.
func (r *run) frameOptions() frame.Options {
	opts := frame.Options{Names: r.ColumnNames, Kinds: r.ColumnKinds, Examples: r.examples, Unspread: r.unspread}
	if r.Metric != AutoMetric {
		opts.Metric = frame.Metric(r.Metric)
	}
	if r.Scale != AutoScale {
		opts.Scale = frame.Scale(r.Scale)
	} else if r.Sigma > 0 {
		// The width is in the caller's units.
		opts.Scale = frame.Unscaled
	}
	return opts
}

// cutOptions returns how the run cuts a problem.
func (r *run) cutOptions() cut.Options {
	return cut.Options{
		Env: r.env, Ratio: r.Graph.Cut == RatioCut, Dimensions: r.Graph.Dimensions, Regularization: r.Graph.Regularization,
		MinK: r.MinK, MaxK: r.MaxK, MinSize: float64(r.MinSize), Levels: r.Levels || r.Outliers, Tuning: r.constants().Cut,
		Assign: map[Assign]cut.Assign{PivotedQR: cut.PivotedQR, Discretize: cut.Discretize}[r.Graph.Assign],
		KMeans: kmeans.Options{SIMD: r.env.SIMD, Seed: r.Seed, Restarts: r.Restarts, Trace: r.KMeansTrace},
	}
}

// newResult returns the result of a clustering of data of the given size, as far as that and the options tell it.
func (r *run) newResult(rows, columns int, found *cut.Clustering) *Result {
	result := &Result{
		Rows: rows, Columns: columns, K: found.Wanted, Components: found.Components, Warnings: []string{}, Eigenvalues: []float64{},
		Settings: Settings{
			Method: r.Method, Eigen: found.Solve.Solver, Regularization: found.Regularization,
			Backend: r.env.Backend.Name(), SIMD: r.env.SIMD.String(), Threads: r.env.Pool.Threads(), Seed: r.Seed,
		},
	}
	for _, mu := range found.Mu {
		result.Eigenvalues = append(result.Eigenvalues, 1-mu)
	}
	for i, score := range found.Scores {
		result.Evidence = append(result.Evidence, KScore{i + 1, score})
	}
	if r.Reads("cut") {
		result.Settings.Cut, result.Settings.Assign = r.Graph.Cut, r.Graph.Assign
	}
	return result
}

// stamp puts the times and the backend's calls in the results.
func (r *run) stamp(results []*Result) []*Result {
	seconds := r.env.Seconds()
	for _, result := range results {
		result.Seconds, result.Settings.Calls = map[Stage]float64{}, r.env.Backend.Calls()
		for stage, time := range seconds {
			result.Seconds[Stage(stage)] = time
		}
	}
	return results
}
