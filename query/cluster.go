package query

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
)

// Similarity measures how alike items i and j are, for i < j. Zero is unrelated,
// and larger is closer. Several goroutines call it at once. Its context is
// cancelled when another call fails.
type Similarity func(ctx context.Context, i, j int) (float64, error)

// Strategy is how the pairs are picked.
type Strategy string

// The strategies. The zero value means Adaptive.
const (
	Adaptive Strategy = "adaptive" // in rounds, around the items whose cluster is in doubt
	Uniform  Strategy = "uniform"  // at random, all at once
)

// Options tunes [Cluster]. The zero value suits a function that always gives a pair the same answer.
type Options struct {
	Strategy Strategy
	// Noisy says that answers vary, so that a pair may be worth asking about again.
	// They are averaged, and may be negative; a negative mean counts as zero.
	Noisy bool
	// Parallel is the most calls in flight: the number of cores if zero.
	Parallel int
	// Known is the Measurements of an earlier run. They cost none of the budget.
	Known []Measurement
	Seed  uint64
	// Runtime applies to the eigensolves.
	ascfast.Runtime
}

// Result is a clustering and what it cost.
type Result struct {
	// Result has the labels. It is nil where [Cluster] returns an error.
	*ascfast.Result
	// Calls counts the calls of the function, failed ones included.
	Calls int
	// Measurements holds every pair that was answered, Known included.
	Measurements []Measurement
}

// Cluster divides n items into k clusters, or for [ascfast.AutoK] into as many as
// they seem to have, with at most budget calls of similarity. Equal answers and
// an equal seed give equal labels, however many calls run at once.
//
// A call's error comes back wrapped in a [*CallError]. Once the arguments are
// accepted the result is never nil, so that no answer that was paid for is lost.
func Cluster(ctx context.Context, n, k, budget int, similarity Similarity, opts Options) (*Result, error) {
	if err := check(n, k, budget, similarity, opts); err != nil {
		return nil, err
	}
	known, err := newLedger(n, opts.Known, opts.Noisy)
	if err != nil {
		return nil, err
	}
	s := &survey{Options: opts, ledger: known, k: k, similarity: similarity, random: rand.New(rand.NewPCG(opts.Seed, 0))}
	result := &Result{}
	if err = s.spend(ctx, budget); err == nil {
		result.Result, err = s.fit(ctx)
	}
	result.Calls, result.Measurements = s.calls, s.answered()
	if alone := s.unmeasuredItems(); err == nil && alone > 0 && k != 1 {
		result.Warnings = append(result.Warnings, fmt.Sprintf("%d of the items were compared with no other, so their clusters are guesses; raise the budget", alone))
	}
	return result, err
}

// check refuses, before any call is paid for, what would fail after them.
func check(n, k, budget int, similarity Similarity, opts Options) error {
	refuse := func(option, format string, args ...any) error {
		return &ascfast.OptionError{Option: option, Problem: fmt.Sprintf(format, args...)}
	}
	switch strategy := cmp.Or(opts.Strategy, Adaptive); {
	case n < 1 || n > math.MaxInt32:
		return refuse("n", "must be from 1 to %d, not %d", math.MaxInt32, n)
	case k != ascfast.AutoK && (k < 1 || k > min(n, ascfast.MaxClusters)):
		return refuse("k", "must be from 1 to %d for %d items, not %d", min(n, ascfast.MaxClusters), n, k)
	case budget < 0:
		return refuse("budget", "cannot be negative, as %d is", budget)
	case similarity == nil:
		return refuse("similarity", "is nil")
	case strategy != Adaptive && strategy != Uniform:
		return refuse("strategy", "must be adaptive or uniform, not %q", strategy)
	case opts.Parallel < 0 || opts.Parallel > parallel.MaxThreads:
		return refuse("parallel", "must be from 0 to %d, not %d", parallel.MaxThreads, opts.Parallel)
	}
	_, err := ascfast.Describe(opts.Runtime)
	return err
}

// survey is one run of [Cluster].
type survey struct {
	Options
	*ledger
	k          int
	similarity Similarity
	random     *rand.Rand
	deck       deck
	calls      int
}

const (
	// An adaptive run spends the first blindRounds of its rounds uniformly, to have a clustering to doubt.
	rounds, blindRounds = 16, 4
	// maxBatch bounds the memory of the calls that are planned at once.
	maxBatch = 1 << 20
)

func (s *survey) spend(ctx context.Context, budget int) error {
	blind := budget / rounds * blindRounds
	if open := s.allPairs() - int64(len(s.pairs)); s.n == 1 || !s.Noisy && open <= int64(budget) {
		budget, blind = int(open), int(open)
	} else if s.Strategy == Uniform || s.k == 1 {
		blind = budget
	}
	for s.calls < budget {
		var batch []int
		size := blind - s.calls
		if size <= 0 {
			size = min(budget/rounds+1, budget-s.calls, maxBatch)
			current, err := s.fit(ctx)
			if err != nil {
				return err
			}
			batch = s.planAdaptively(current, size)
		}
		for len(batch) < min(size, maxBatch) {
			batch = append(batch, s.planUniformly())
		}
		if err := s.measure(ctx, batch); err != nil {
			return err
		}
	}
	return nil
}

// fit cuts the graph of the answers so far.
func (s *survey) fit(ctx context.Context) (*ascfast.Result, error) {
	w, err := s.graph()
	if err != nil {
		return nil, err
	}
	return ascfast.FitGraph(ctx, w, s.k, ascfast.Options{Seed: s.Seed, Runtime: s.Runtime})
}
