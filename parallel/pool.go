package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// MaxThreads bounds a pool, since callers keep scratch memory for each worker.
const MaxThreads = 1024

// linger is how long an idle goroutine polls before it gives its core up.
// Waking a sleeping core takes about as long as a whole loop over the anchors.
const linger = 300 * time.Microsecond

// Pool bounds the goroutines of its loops and carries their context. It needs
// no closing: its goroutines end on their own once the loops stop coming.
type Pool struct {
	ctx     context.Context
	threads int
	helpers atomic.Int32
	latest  atomic.Pointer[loop]
}

// New returns a pool of the given size. Zero or less means GOMAXPROCS, which
// follows a container's CPU limit.
func New(ctx context.Context, threads int) *Pool {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	return &Pool{ctx: ctx, threads: min(threads, MaxThreads)}
}

// Threads returns the size of the pool. Worker numbers are below it.
func (p *Pool) Threads() int { return p.threads }

// Context returns the context that stops the pool's loops.
func (p *Pool) Context() context.Context { return p.ctx }

// Err returns the context's error, for long serial work to poll.
func (p *Pool) Err() error { return p.ctx.Err() }

// Serial returns a pool of one thread on the same context, for work that
// already runs inside a task.
func (p *Pool) Serial() *Pool { return New(p.ctx, 1) }

// PanicError is a panic that a task raised.
type PanicError struct {
	Value any
	Stack []byte
}

func (e *PanicError) Error() string { return fmt.Sprintf("internal error: %v", e.Value) }

// Recover, when deferred, turns a panic into a *PanicError in *err.
func Recover(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{Value: value, Stack: debug.Stack()}
	}
}

// Try calls do for every task in [0, tasks), starting them in order. No two
// calls of one loop share a worker number at the same time. After a failure no
// more tasks start, and the error of the lowest failed task is returned.
func (p *Pool) Try(tasks int, do func(worker, task int) error) error {
	if tasks <= 0 {
		return p.Err()
	}
	l := &loop{pool: p, tasks: int64(tasks), do: do, done: make(chan struct{})}
	l.workers.Store(1)
	if wanted := min(p.threads, tasks) - 1; wanted > 0 {
		p.latest.Store(l)
		defer p.latest.CompareAndSwap(l, nil)
		for range wanted - int(p.helpers.Load()) {
			p.helpers.Add(1)
			go p.help()
		}
	}
	l.work(0)
	if !poll(func() bool { return l.finished.Load() == l.tasks }) {
		<-l.done
	}
	return l.err
}

// For is Try for tasks that cannot fail.
func (p *Pool) For(tasks int, do func(worker, task int)) error {
	return p.Try(tasks, func(worker, task int) error {
		do(worker, task)
		return nil
	})
}

// Blocks calls do for consecutive ranges [lo, hi) of the given size that cover [0, n).
func (p *Pool) Blocks(n, size int, do func(worker, lo, hi int)) error {
	return p.For(BlockCount(n, size), func(worker, block int) {
		do(worker, block*size, min(n, (block+1)*size))
	})
}

// BlockCount returns the number of blocks of the given size that cover n items.
func BlockCount(n, size int) int { return (n + size - 1) / size }

// Reduce computes a part for each block of [0, n) and hands the parts to merge
// one at a time, in block order.
func Reduce[T any](p *Pool, n, size int, part func(worker, lo, hi int) T, merge func(T)) error {
	var (
		mu      sync.Mutex
		waiting = map[int]T{}
		next    int
	)
	return p.Blocks(n, size, func(worker, lo, hi int) {
		value := part(worker, lo, hi)
		mu.Lock()
		defer mu.Unlock()
		waiting[lo] = value
		for ready, ok := waiting[next]; ok; ready, ok = waiting[next] {
			delete(waiting, next)
			merge(ready)
			next += size
		}
	})
}

// help joins the pool's latest loop for as long as new ones keep coming.
func (p *Pool) help() {
	var joined *loop
	found := func() bool {
		l := p.latest.Load()
		if l == nil || l == joined {
			return false
		}
		joined = l
		return true
	}
	for {
		if !poll(found) {
			p.helpers.Add(-1)
			// A loop that began just now counted on this goroutine.
			if !found() {
				return
			}
			p.helpers.Add(1)
		}
		if worker := int(joined.workers.Add(1)) - 1; worker < p.threads {
			joined.work(worker)
		}
	}
}

// poll reports whether ready came true within the lingering time.
func poll(ready func() bool) bool {
	if ready() {
		return true
	}
	for start := time.Now(); time.Since(start) < linger; runtime.Gosched() {
		for range 2000 {
			if ready() {
				return true
			}
		}
	}
	return false
}

type loop struct {
	pool     *Pool
	tasks    int64
	do       func(worker, task int) error
	done     chan struct{}
	workers  atomic.Int32
	next     atomic.Int64
	finished atomic.Int64

	mu         sync.Mutex
	err        error
	failedTask int64
}

func (l *loop) work(worker int) {
	var count int64
	for task := l.next.Add(1) - 1; task < l.tasks; task = l.next.Add(1) - 1 {
		count++
		if err := l.pool.call(l.do, worker, int(task)); err != nil {
			l.fail(task, err)
			count += max(0, l.tasks-l.next.Swap(l.tasks))
		}
	}
	if count > 0 && l.finished.Add(count) == l.tasks {
		close(l.done)
	}
}

func (p *Pool) call(do func(worker, task int) error, worker, task int) (err error) {
	defer Recover(&err)
	if err := p.Err(); err != nil {
		return err
	}
	return do(worker, task)
}

func (l *loop) fail(task int64, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil || task < l.failedTask {
		l.err, l.failedTask = err, task
	}
}
