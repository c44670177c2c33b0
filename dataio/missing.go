package dataio

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"sort"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// blockValues is the number of values that a pass over stored rows takes at a time.
const blockValues = 1 << 17

// keptRows marks the rows of the input that are not dropped. Nil keeps all.
type keptRows struct {
	words []uint64
	// before is the number of kept rows before each group of words.
	before []int
	count  int
}

const wordsInGroup = 16

func newKeptRows(words []uint64) *keptRows {
	k := &keptRows{words: words}
	for i, word := range words {
		if i%wordsInGroup == 0 {
			k.before = append(k.before, k.count)
		}
		k.count += bits.OnesCount64(word)
	}
	return k
}

func (k *keptRows) has(row int) bool {
	return k == nil || row/64 < len(k.words) && k.words[row/64]>>(row%64)&1 != 0
}

// input returns the place in the input of a kept row.
func (k *keptRows) input(row int) int {
	if k == nil {
		return row
	}
	group := sort.SearchInts(k.before, row+1) - 1
	i, skip := group*wordsInGroup, row-k.before[group]
	for ; skip >= bits.OnesCount64(k.words[i]); i++ {
		skip -= bits.OnesCount64(k.words[i])
	}
	word := k.words[i]
	for range skip {
		word &= word - 1
	}
	return i*64 + bits.TrailingZeros64(word)
}

// runs yields the start and length of each range of the input that some kept rows fill.
func (k *keptRows) runs(first, count int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for count > 0 {
			row, length := k.input(first), count
			if k != nil {
				for length = 1; length < count && k.has(row+length); length++ {
				}
			}
			if !yield(row, length) {
				return
			}
			first, count = first+length, count-length
		}
	}
}

// scanStack hands fixed blocks of a stack's rows to part, on all threads, and their results to merge, in order.
func scanStack[T any](pool *parallel.Pool, stack *array.Stack, size int, part func(first int, values []float64) T, merge func(T) error) (failure error) {
	type result struct {
		value T
		err   error
	}
	scratches := make([]rows.Scratch, pool.Threads())
	err := parallel.Reduce(pool, stack.Rows(), size, func(worker, lo, hi int) result {
		values := scratches[worker].Float64((hi - lo) * stack.Columns())
		if err := array.Fill(stack, values, lo, &scratches[worker]); err != nil {
			return result{err: err}
		}
		return result{value: part(lo, values)}
	}, func(r result) {
		if failure == nil {
			if failure = r.err; failure == nil {
				failure = merge(r.value)
			}
		}
	})
	if err != nil {
		return err
	}
	return failure
}

// dropMissing leaves out the rows that have a NaN.
func (d *Dataset) dropMissing(pool *parallel.Pool) error {
	columns := d.features.Columns()
	words := make([]uint64, (d.inputRows+63)/64)
	// Whole words to a block, so that no two threads share one.
	err := scanStack(pool, &d.features, max(1, blockValues/columns/64)*64, func(first int, values []float64) struct{} {
		for row := first; len(values) > 0; row, values = row+1, values[columns:] {
			complete := uint64(1)
			for _, value := range values[:columns] {
				if math.IsNaN(value) {
					complete = 0
				}
			}
			words[row/64] |= complete << (row % 64)
		}
		return struct{}{}
	}, func(struct{}) error { return nil })
	if err != nil {
		return err
	}
	switch kept := newKeptRows(words); kept.count {
	case 0:
		return errors.New("every row has a missing value; give --missing mean, or leave the empty columns out with --drop-columns")
	case d.inputRows:
	default:
		d.kept = kept
		d.Notes = append(d.Notes, fmt.Sprintf("%d of %d rows have a missing value, and get the label -1", d.inputRows-kept.count, d.inputRows))
	}
	return nil
}

// columnMeans sets Fills to a model's, or else to each column's mean or most common level. It returns them if any value is missing.
func (l *loader) columnMeans(pool *parallel.Pool) ([]float64, error) {
	type sum struct{ total, count float64 }
	columns := l.features.Columns()
	sums := make([]sum, columns)
	err := scanStack(pool, &l.features, max(1, blockValues/columns), func(_ int, values []float64) []sum {
		part := make([]sum, columns)
		for ; len(values) > 0; values = values[columns:] {
			for j, value := range values[:columns] {
				// An infinity is reported later, at its own row.
				if !math.IsNaN(value) && !math.IsInf(value, 0) {
					part[j] = sum{part[j].total + value, part[j].count + 1}
				}
			}
		}
		return part
	}, func(part []sum) error {
		for j, s := range part {
			sums[j] = sum{sums[j].total + s.total, sums[j].count + s.count}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	means, missing, how := make([]float64, columns), 0, "the means of their columns"
	for j, s := range sums {
		if s.count == 0 && l.options.Fills == nil {
			return nil, &rows.Error{Row: -1, Column: j, Err: errors.New("every value is missing; leave the column out with --drop-columns")}
		}
		means[j], missing = s.total/s.count, missing+l.inputRows-int(s.count)
		if c := l.coders[j]; c != nil && c.holds == levels && l.options.Fills == nil {
			means[j], how = c.mode(), "the means of their columns, or a category's most common level"
		}
	}
	if l.options.Fills != nil {
		if means, how = l.options.Fills, "those that the model was fitted with"; len(means) != columns {
			return nil, rows.ShapeError("the rows have %d columns, but the model was fitted on %d", columns, len(means))
		}
	}
	l.Fills = means
	if missing == 0 {
		return nil, nil
	}
	l.Notes = append(l.Notes, fmt.Sprintf("%d missing values are replaced by %s", missing, how))
	return means, nil
}

func fillMeans(values, means []float64) {
	for ; means != nil && len(values) > 0; values = values[len(means):] {
		for j, mean := range means {
			if math.IsNaN(values[j]) {
				values[j] = mean
			}
		}
	}
}
