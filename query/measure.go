package query

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"github.com/ascfast/ascfast/parallel"
)

// CallError is the failure of one call: the function's own error, its panic, or an answer that cannot be used.
type CallError struct {
	I, J int
	Err  error
}

func (e *CallError) Error() string {
	return fmt.Sprintf("the similarity of items %d and %d: %v", e.I, e.J, e.Err)
}

func (e *CallError) Unwrap() error { return e.Err }

// measure makes the calls of a batch, and books their answers in the batch's order, also after a failure.
func (s *survey) measure(ctx context.Context, batch []int) error {
	// The first failure is the cause. Those that the cancellation brings about are not.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var calls atomic.Int64
	answers, answered := make([]float64, len(batch)), make([]bool, len(batch))
	err := parallel.New(ctx, s.Parallel).For(len(batch), func(_, task int) {
		calls.Add(1)
		pair := s.pairs[batch[task]]
		answer, err := s.call(ctx, pair.I, pair.J)
		if answers[task], answered[task] = answer, err == nil; err != nil {
			cancel(&CallError{pair.I, pair.J, err})
		}
	})
	s.calls += int(calls.Load())
	for task, at := range batch {
		if answered[task] {
			s.pairs[at].add(answers[task])
		}
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (s *survey) call(ctx context.Context, i, j int) (answer float64, err error) {
	defer parallel.Recover(&err)
	if answer, err = s.similarity(ctx, i, j); err != nil {
		return 0, err
	}
	return answer, checkAnswer(answer, s.Noisy)
}
