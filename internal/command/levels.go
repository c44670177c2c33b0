package command

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/kernel"
)

// levelsWriter is the table of --levels. One that is nil takes nothing.
type levelsWriter struct {
	table  *dataio.LabelWriter
	depth  int
	column []int32
}

func (o *rowOutputs) levelsWriter(levels []ascfast.Level) (*levelsWriter, error) {
	if o.levelsFile == nil {
		return nil, nil
	}
	columns := make([]string, len(levels))
	for i, level := range levels {
		columns[i] = clusterColumn(level.K)
	}
	options := writeOptions(columns, o.threads)
	options.Matrix = true
	table, err := dataio.NewLabelWriter(o.levelsFile, o.data, options)
	return &levelsWriter{table: table, depth: len(levels)}, err
}

// clusterColumn names the labels of k clusters, among others.
func clusterColumn(k int) string { return "cluster_" + strconv.Itoa(k) }

func (w *levelsWriter) put(batch ascfast.Batch) (err error) {
	for level := 0; w != nil && level < w.depth && err == nil; level++ {
		w.column = kernel.Resize(w.column, len(batch.Labels))
		for i := range w.column {
			w.column[i] = batch.Levels[i*w.depth+level]
		}
		err = w.table.Store(level).Put(batch.First, w.column)
	}
	return err
}

func (w *levelsWriter) finish(s *session) error {
	if w == nil {
		return nil
	}
	return w.table.Finish(s.ctx)
}

// writeLevels writes the levels of a result that has no model.
func (o *rowOutputs) writeLevels(s *session, levels []ascfast.Level) error {
	w, err := o.levelsWriter(levels)
	for i := 0; w != nil && i < len(levels) && err == nil; i++ {
		err = w.table.Store(i).Put(0, levels[i].Labels)
	}
	if err != nil {
		return err
	}
	return w.finish(s)
}

// sayLevels names a result's own level, and the others within the bounds on k that have the most support.
func (s *session) sayLevels(result *ascfast.Result, options ascfast.Options) {
	// Less support than leastShown would read as 0.0.
	const runnersUp, leastShown = 4, 0.05
	others := slices.DeleteFunc(slices.Clone(result.Levels), func(l ascfast.Level) bool { return l.K == result.K || l.Support < leastShown })
	supported, where := len(others), ""
	others = slices.DeleteFunc(others, func(l ascfast.Level) bool { return l.K < options.MinK || l.K > cmp.Or(options.MaxK, l.K) })
	if len(others) < supported {
		where = " within the bounds"
	}
	slices.SortStableFunc(others, func(a, b ascfast.Level) int { return cmp.Compare(b.Support, a.Support) })
	var words []string
	for _, level := range others[:min(len(others), runnersUp)] {
		words = append(words, fmt.Sprintf("%d (%.1f)", level.K, level.Support))
	}
	if words != nil {
		s.say("This level has support %.1f; runners-up%s: %s. --levels writes them all.", result.Support, where, strings.Join(words, ", "))
	} else if result.Support >= leastShown {
		s.say("This level has support %.1f, and no other%s has any.", result.Support, where)
	}
}

// supportOf follows the count of one result among several. The published methods measure none.
func supportOf(result *ascfast.Result) string {
	if result.Settings.Method != ascfast.ASC || result.Settings.Affinity == ascfast.Gaussian {
		return ""
	}
	return fmt.Sprintf(" (support %.1f)", result.Support)
}
