package main

import (
	"strconv"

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
