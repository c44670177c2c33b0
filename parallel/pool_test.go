package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/ascfast/ascfast/parallel"
)

var threadCounts = []int{1, 2, 7, 64}

func TestEveryTaskRunsOnceOnAWorkerOfItsOwn(t *testing.T) {
	for _, threads := range threadCounts {
		pool := parallel.New(t.Context(), threads)
		for tasks := range 200 {
			runs, busy := make([]int, tasks), make([]atomic.Bool, threads)
			err := pool.For(tasks, func(worker, task int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d ran two tasks at once", worker)
				}
				runs[task]++
				busy[worker].Store(false)
			})
			if err != nil || !slices.Equal(runs, slices.Repeat([]int{1}, tasks)) {
				t.Fatalf("%d threads: runs %v, error %v", threads, runs, err)
			}
		}
	}
}

func TestTheLowestFailureIsReturned(t *testing.T) {
	fail := func(_, task int) error {
		if task >= 40 {
			return fmt.Errorf("task %d", task)
		}
		return nil
	}
	pass := func(_, _ int) error { return nil }
	for _, threads := range threadCounts {
		pool := parallel.New(t.Context(), threads)
		for _, err := range []error{pool.Try(100, fail), pool.Ordered(100, fail, pass), pool.Ordered(100, pass, fail)} {
			if err == nil || err.Error() != "task 40" {
				t.Errorf("%d threads: got %v", threads, err)
			}
		}
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	pool := parallel.New(t.Context(), 4)
	crash := func(_, _ int) error { panic("lost") }
	for _, err := range []error{pool.Try(9, crash), pool.Ordered(9, crash, crash)} {
		if fault, ok := errors.AsType[*parallel.PanicError](err); !ok || fault.Value != "lost" {
			t.Errorf("got %v", err)
		}
	}
}

func TestCancellationStopsALoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var ran atomic.Int32
	err := parallel.New(ctx, 3).For(1000, func(_, _ int) {
		cancel()
		ran.Add(1)
	})
	if !errors.Is(err, context.Canceled) || ran.Load() > 3 {
		t.Errorf("%d tasks ran, error %v", ran.Load(), err)
	}
}

func TestOrderedCarriesResultsInWorkerMemory(t *testing.T) {
	for _, threads := range threadCounts {
		held, next := make([]int, threads), 0
		err := parallel.New(t.Context(), threads).Ordered(500, func(worker, task int) error {
			held[worker] = task
			return nil
		}, func(worker, _ int) error {
			if next++; held[worker] != next-1 {
				return fmt.Errorf("task %d came at place %d", held[worker], next-1)
			}
			return nil
		})
		if err != nil || next != 500 {
			t.Errorf("%d threads: %d steps, error %v", threads, next, err)
		}
	}
}

func ExampleReduce() {
	pool := parallel.New(context.Background(), 4)
	err := parallel.Reduce(pool, 10, 4, func(_, lo, hi int) [2]int { return [2]int{lo, hi} }, func(block [2]int) { fmt.Println(block) })
	fmt.Println(err)
	// Output:
	// [0 4]
	// [4 8]
	// [8 10]
	// <nil>
}
