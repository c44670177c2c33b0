package query

import (
	"fmt"
	"math"
	"slices"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/sparse"
)

// Measurement is what is known of one pair, with I < J.
type Measurement struct {
	I, J int
	// Count is the number of answers, and Variance their mean squared distance from Mean.
	Count          int
	Mean, Variance float64
}

func (m *Measurement) add(answer float64) {
	m.Count++
	step := answer - m.Mean
	m.Mean += step / float64(m.Count)
	m.Variance += (step*(answer-m.Mean) - m.Variance) / float64(m.Count)
}

// ledger holds the pairs that were measured or are about to be.
type ledger struct {
	n     int
	pairs []Measurement
	// planned counts each pair's answers and the calls that are on their way.
	planned []int
	place   map[[2]int32]int
}

func newLedger(n int, known []Measurement, noisy bool) (*ledger, error) {
	l := &ledger{n: n, place: map[[2]int32]int{}}
	for at, m := range known {
		var problem any
		if m.I < 0 || m.I >= m.J || m.J >= n || m.Count < 1 {
			problem = fmt.Sprintf("it needs 0 ≤ I < J < %d and a positive Count", n)
		} else if err := checkAnswer(m.Mean, noisy); err != nil {
			problem = err
		} else if l.plan(m.I, m.J) != at {
			problem = "its pair is listed twice"
		}
		if problem != nil {
			return nil, &ascfast.OptionError{Option: "known", Problem: fmt.Sprintf("cannot hold %+v: %v", m, problem)}
		}
		l.pairs[at], l.planned[at] = m, m.Count
	}
	return l, nil
}

func checkAnswer(answer float64, noisy bool) error {
	switch {
	case math.IsNaN(answer) || math.IsInf(answer, 0):
		return fmt.Errorf("%v is %w", answer, ascfast.ErrNotFinite)
	case answer < 0 && !noisy:
		return fmt.Errorf("%v: %w", answer, ascfast.ErrNegative)
	}
	return nil
}

func (l *ledger) allPairs() int64 { return int64(l.n) * int64(l.n-1) / 2 }

func key(i, j int) [2]int32 { return [2]int32{int32(min(i, j)), int32(max(i, j))} }

// plan books one call for a pair, and returns the pair's place.
func (l *ledger) plan(i, j int) int {
	at, ok := l.place[key(i, j)]
	if !ok {
		at = len(l.pairs)
		l.place[key(i, j)] = at
		l.pairs, l.planned = append(l.pairs, Measurement{I: min(i, j), J: max(i, j)}), append(l.planned, 0)
	}
	l.planned[at]++
	return at
}

func (l *ledger) answered() []Measurement {
	return slices.DeleteFunc(slices.Clone(l.pairs), func(m Measurement) bool { return m.Count == 0 })
}

func (l *ledger) unmeasuredItems() int {
	measured := map[int]bool{}
	for _, m := range l.pairs {
		measured[m.I], measured[m.J] = true, true
	}
	return l.n - len(measured)
}

// graph returns the answers as edges. A pair that was not asked about has none.
func (l *ledger) graph() (*sparse.CSR[float64], error) {
	var from, to []int32
	var weights []float64
	for _, m := range l.pairs {
		if m.Mean > 0 {
			from, to, weights = append(from, int32(m.I), int32(m.J)), append(to, int32(m.J), int32(m.I)), append(weights, m.Mean, m.Mean)
		}
	}
	return sparse.FromTriplets(l.n, l.n, from, to, weights)
}
