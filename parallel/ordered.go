package parallel

import "sync"

// Ordered is [Pool.Try] with a second step, which runs for one task at a time,
// in task order, on the worker that did the first. A worker takes no new task
// until then, so its scratch memory can carry the result.
func (p *Pool) Ordered(tasks int, do, then func(worker, task int) error) error {
	var (
		turn   = sync.NewCond(new(sync.Mutex))
		next   int
		failed bool
	)
	// Each worker draws its own tasks: one that the pool skipped would never pass the turn on.
	var drawn int
	draw := func() (int, bool) {
		turn.L.Lock()
		defer turn.L.Unlock()
		drawn++
		return drawn - 1, drawn <= tasks && !failed
	}
	var first error
	err := p.For(min(tasks, p.threads), func(worker, _ int) {
		for task, ok := draw(); ok; task, ok = draw() {
			err := p.call(do, worker, task)
			turn.L.Lock()
			for next != task {
				turn.Wait()
			}
			skip := failed
			turn.L.Unlock()
			if err == nil && !skip {
				err = p.call(then, worker, task)
			}
			turn.L.Lock()
			if err != nil && !failed {
				first, failed = err, true
			}
			next++
			turn.L.Unlock()
			turn.Broadcast()
		}
	})
	if first != nil {
		return first
	}
	return err
}
