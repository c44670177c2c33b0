package ascfast

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/kmeans"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// run is the state of one call: its options, its workers and its clock.
type run struct {
	Options
	pool    *parallel.Pool
	backend linalg.Backend
	simd    kernel.SIMD
	// shared is what all results of the call have in common.
	shared Result

	mu                  sync.Mutex
	progress            Progress
	started, stageBegan time.Time
}

func newRun(ctx context.Context, opts Options, in input) (*run, error) {
	opts, err := opts.checked(in)
	if err != nil {
		return nil, err
	}
	backend, err := linalg.New(string(opts.Backend))
	if err != nil {
		return nil, &OptionError{"backend", fmt.Sprintf("cannot be %q: %v", opts.Backend, err)}
	}
	r := &run{Options: opts, pool: parallel.New(ctx, opts.Threads), backend: backend, started: time.Now()}
	if !opts.NoSIMD {
		r.simd = kernel.BestSIMD()
	}
	r.shared = Result{Seconds: map[Stage]float64{}, Warnings: []string{}, Eigenvalues: []float64{}, Settings: Settings{
		Method: opts.Method, Backend: backend.Name(), SIMD: r.simd.String(), Threads: r.pool.Threads(), Seed: opts.Seed,
	}}
	for _, stage := range []Stage{StageRead, StageAnchors, StageGraph, StageEigen, StageKMeans, StageLAE} {
		r.shared.Seconds[stage] = 0
	}
	return r, nil
}

// Describe returns the path that a Runtime takes in this build, on this machine.
func Describe(rt Runtime) (Info, error) {
	r, err := newRun(context.Background(), Options{Runtime: rt}, denseRows)
	if err != nil {
		return Info{}, err
	}
	return Info{Backend: r.backend.Name(), BLAS: r.backend.Build(), SIMD: r.simd.String(), Threads: r.pool.Threads()}, nil
}

// begin ends the current stage and starts one with the given amount of work, 0 if unknown.
func (r *run) begin(stage Stage, total int) {
	r.stopClock()
	r.progress = Progress{Stage: stage, Total: total}
	r.advance(0)
}

func (r *run) stopClock() {
	now := time.Now()
	if r.progress.Stage != "" {
		r.shared.Seconds[r.progress.Stage] += now.Sub(r.stageBegan).Seconds()
	}
	r.shared.Seconds[StageTotal] = now.Sub(r.started).Seconds()
	r.stageBegan = now
}

// advance adds to the work done in the stage. Any goroutine may call it.
func (r *run) advance(done int) {
	if r.Progress != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.progress.Done += done
		r.Progress(r.progress)
	}
}

func (r *run) warnf(format string, args ...any) { r.shared.warnf(format, args...) }

func (result *Result) warnf(format string, args ...any) {
	result.Warnings = append(result.Warnings, fmt.Sprintf(format, args...))
}

// newResult returns a copy of what is shared so far.
func (r *run) newResult() *Result {
	result := r.shared
	result.Warnings, result.Notes = slices.Clone(result.Warnings), slices.Clone(result.Notes)
	result.Eigenvalues = slices.Clone(result.Eigenvalues)
	return &result
}

// finish stamps the times on the results.
func (r *run) finish(results []*Result) {
	r.stopClock()
	for _, result := range results {
		result.Seconds = maps.Clone(r.shared.Seconds)
	}
}

func (r *run) solver() eigen.Solver {
	method := map[Eigen]eigen.Method{Dsyevr: eigen.Dsyevr, Iterative: eigen.Iterative}[r.Eigen]
	return eigen.Solver{Pool: r.pool, Backend: r.backend, SIMD: r.simd, Method: method, Seed: r.Seed, Tolerance: r.Graph.Tolerance}
}

func (r *run) kmeansOptions() kmeans.Options {
	return kmeans.Options{SIMD: r.simd, Seed: r.Seed, Restarts: r.Restarts, Trace: r.KMeansTrace}
}

// record notes how an eigensolve went. mu is the Laplacian's eigenvalues, ascending.
func (r *run) record(pairs *eigen.Pairs, mu []float64) { r.shared.record(pairs, mu) }

func (result *Result) record(pairs *eigen.Pairs, mu []float64) {
	result.Settings.Eigen = pairs.Solver
	result.Eigenvalues = make([]float64, len(mu))
	for j, value := range mu {
		result.Eigenvalues[j] = 1 - value
	}
	if !pairs.Converged {
		result.warnf("the eigensolver stopped at a residual of %.2g without converging, so the clusters may be poor", pairs.Residual)
	}
}

// largestK returns the most clusters that any of ks can come to.
func (r *run) largestK(ks []int) int {
	if slices.Contains(ks, AutoK) {
		return max(slices.Max(ks), r.MaxK)
	}
	return slices.Max(ks)
}

// resultFor returns a new result whose K is k, or for AutoK the number that the eigenvalues mu suggest.
func (r *run) resultFor(k int, mu []float64) *Result {
	result := r.newResult()
	if result.K = k; k == AutoK {
		var scores []float64
		result.K, scores = cut.ChooseK(mu, r.MaxK)
		result.Evidence = evidence(scores)
	}
	return result
}

// evidence numbers the scores of k from 1 up.
func evidence(scores []float64) (numbered []KScore) {
	for i, score := range scores {
		numbered = append(numbered, KScore{i + 1, score})
	}
	return numbered
}
