package query

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/parallel"
)

// oracle plants item i in cluster i mod k, and counts the calls about each pair.
type oracle struct {
	k                      int
	inside, between, noise float64

	mu    sync.Mutex
	asked map[[2]int]uint64
	calls int
}

func (o *oracle) similarity(_ context.Context, i, j int) (float64, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.asked == nil {
		o.asked = map[[2]int]uint64{}
	}
	o.calls++
	o.asked[[2]int{i, j}]++
	noise := o.noise * rand.New(rand.NewPCG(uint64(i)<<32|uint64(j), o.asked[[2]int{i, j}])).NormFloat64()
	if i%o.k == j%o.k {
		return o.inside + noise, nil
	}
	return o.between + noise, nil
}

func (o *oracle) cluster(t *testing.T, n, budget int, opts Options) (result *Result, nmi float64) {
	t.Helper()
	result, err := Cluster(t.Context(), n, o.k, budget, o.similarity, opts)
	if err != nil {
		t.Fatal(err)
	}
	truth := make([]int32, n)
	for i := range truth {
		truth[i] = int32(i % o.k)
	}
	return result, metrics.NMI(truth, result.Labels)
}

func TestBudgetIsKept(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		n := 1 + random.IntN(24)
		o := &oracle{k: 1 + random.IntN(min(n, 4)), inside: 1, between: 0.1}
		opts := Options{Strategy: []Strategy{Uniform, Adaptive}[random.IntN(2)], Noisy: random.IntN(2) == 0, Seed: random.Uint64()}
		budget, pairs := random.IntN(n*n), n*(n-1)/2
		want := min(budget, pairs)
		if opts.Noisy {
			want = budget
		}
		result, _ := o.cluster(t, n, budget, opts)
		if o.calls != want || result.Calls != want || len(result.Measurements) != len(o.asked) {
			t.Fatalf("n %d, budget %d, %+v: %d calls, of which %d are reported; want %d", n, budget, opts, o.calls, result.Calls, want)
		}
		for pair, count := range o.asked {
			if pair[0] < 0 || pair[0] >= pair[1] || pair[1] >= n || count > 1 && !opts.Noisy {
				t.Fatalf("n %d, %+v: %d calls about %v", n, opts, count, pair)
			}
		}
	}
}

func TestFewCallsMatchTheFullMatrix(t *testing.T) {
	for _, n := range []int{200, 2000} {
		for _, strategy := range []Strategy{Uniform, Adaptive} {
			o := &oracle{k: 4, inside: 0.9, between: 0.02}
			if _, nmi := o.cluster(t, n, int(4*float64(n)*math.Log(float64(n))), Options{Strategy: strategy}); nmi < 1-1e-9 {
				t.Errorf("%s on %d items: NMI %v", strategy, n, nmi)
			}
		}
	}
}

func TestAdaptiveBeatsUniform(t *testing.T) {
	_, uniform := (&oracle{k: 3, inside: 0.6, between: 0.3}).cluster(t, 600, 14_000, Options{Strategy: Uniform})
	_, adaptive := (&oracle{k: 3, inside: 0.6, between: 0.3}).cluster(t, 600, 14_000, Options{})
	if adaptive < uniform+0.05 {
		t.Errorf("NMI %.3f adaptively and %.3f uniformly", adaptive, uniform)
	}
}

func TestRepeatsAverageNoiseAway(t *testing.T) {
	const n, pairs = 40, 40 * 39 / 2
	for _, strategy := range []Strategy{Uniform, Adaptive} {
		opts := Options{Strategy: strategy, Noisy: true}
		_, once := (&oracle{k: 2, inside: 0.6, between: 0.4, noise: 0.7}).cluster(t, n, pairs, opts)
		result, often := (&oracle{k: 2, inside: 0.6, between: 0.4, noise: 0.7}).cluster(t, n, 30*pairs, opts)
		var variance float64
		for _, m := range result.Measurements {
			variance += m.Variance / pairs
		}
		if once > 0.5 || often < 0.99 || math.Abs(variance-0.7*0.7) > 0.05 {
			t.Errorf("%s: NMI %.2f from one answer a pair and %.2f from 30; variance %.3f", strategy, once, often, variance)
		}
	}
}

func TestParallelismDoesNotMatter(t *testing.T) {
	one, _ := (&oracle{k: 3, inside: 0.6, between: 0.3}).cluster(t, 150, 2000, Options{Parallel: 1})
	many, _ := (&oracle{k: 3, inside: 0.6, between: 0.3}).cluster(t, 150, 2000, Options{Parallel: 7})
	if !slices.Equal(one.Labels, many.Labels) || !slices.Equal(one.Measurements, many.Measurements) {
		t.Error("the results differ")
	}
}

func TestCallsOverlapUpToTheLimit(t *testing.T) {
	const limit = 6
	var inFlight atomic.Int32
	var once sync.Once
	full := make(chan struct{})
	_, err := Cluster(t.Context(), 30, 2, 200, func(context.Context, int, int) (float64, error) {
		defer inFlight.Add(-1)
		if now := inFlight.Add(1); now > limit {
			return 0, errors.New("too many calls at once")
		} else if now == limit {
			once.Do(func() { close(full) })
		}
		<-full
		return 1, nil
	}, Options{Strategy: Uniform, Parallel: limit})
	if err != nil {
		t.Error(err)
	}
}

func TestFailureKeepsAnswersForAnotherRun(t *testing.T) {
	o, broken := &oracle{k: 2, inside: 1, between: 0.1}, errors.New("the aligner crashed")
	var calls atomic.Int32
	partial, err := Cluster(t.Context(), 30, 2, 300, func(ctx context.Context, i, j int) (float64, error) {
		switch call := calls.Add(1); {
		case call == 101:
			return 0, broken
		case call > 101:
			<-ctx.Done()
			return 0, ctx.Err()
		}
		return o.similarity(ctx, i, j)
	}, Options{Parallel: 4})
	if _, named := errors.AsType[*CallError](err); !named || !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	if len(partial.Measurements) != 100 || partial.Calls != int(calls.Load()) || partial.Result != nil {
		t.Errorf("%d answers kept from %d calls", len(partial.Measurements), partial.Calls)
	}
	if _, nmi := o.cluster(t, 30, math.MaxInt, Options{Known: partial.Measurements}); o.calls != 30*29/2 || len(o.asked) != o.calls || nmi < 0.999 {
		t.Errorf("both runs made %d calls about %d pairs; NMI %v", o.calls, len(o.asked), nmi)
	}
}

func TestUnusableAnswers(t *testing.T) {
	for answer, want := range map[float64]error{math.NaN(): ascfast.ErrNotFinite, math.Inf(1): ascfast.ErrNotFinite, -1: ascfast.ErrNegative} {
		_, err := Cluster(t.Context(), 5, 2, 5, func(context.Context, int, int) (float64, error) { return answer, nil }, Options{})
		if !errors.Is(err, want) {
			t.Errorf("%v gave %v", answer, err)
		}
	}
	_, err := Cluster(t.Context(), 5, 2, 5, func(context.Context, int, int) (float64, error) { panic("broken") }, Options{})
	if _, ok := errors.AsType[*parallel.PanicError](err); !ok {
		t.Errorf("a panic gave %v", err)
	}
}

func TestWrongArgumentsCostNoCall(t *testing.T) {
	o, twice := &oracle{k: 2}, Measurement{I: 0, J: 1, Count: 1}
	for _, c := range []struct {
		n, k, budget int
		Options
	}{
		{0, 1, 5, Options{}}, {5, 6, 5, Options{}}, {5, 0, 5, Options{}}, {5, 2, -1, Options{}},
		{5, 2, 5, Options{Strategy: "lucky"}}, {5, 2, 5, Options{Parallel: -1}}, {5, 2, 5, Options{Runtime: ascfast.Runtime{Backend: "abacus"}}},
		{5, 2, 5, Options{Known: []Measurement{{I: 1, J: 5, Count: 1}}}}, {5, 2, 5, Options{Known: []Measurement{twice, twice}}},
	} {
		_, err := Cluster(t.Context(), c.n, c.k, c.budget, o.similarity, c.Options)
		if _, ok := errors.AsType[*ascfast.OptionError](err); !ok || o.calls > 0 {
			t.Errorf("%+v gave %v after %d calls", c, err, o.calls)
		}
	}
}

func TestTinyBudgetWarns(t *testing.T) {
	if result, _ := (&oracle{k: 2, inside: 1, between: 1}).cluster(t, 100, 10, Options{}); len(result.Warnings) == 0 {
		t.Error("most items were never compared, and nothing says so")
	}
}
