package main

import (
	"math"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/dataio/parquet"
	"github.com/ascfast/ascfast/rows"
)

// columnFlags declares the flags that say what each column of a table is for.
func columnFlags(f *flagSet, o *dataio.Options) {
	f.section("Columns (by name, or by number from 1)")
	f.StringVar(&o.LabelColumn, "label-column", "", "the `NAME` of the true classes, which are no feature and only score the result")
	f.StringVar(&o.IDColumn, "id-column", "", "the `NAME` of the rows' ids, which come back in the output; none never takes a column for ids (default: an index column, or a first column of distinct names)")
	f.StringSliceVar(&o.DropColumns, "drop-columns", nil, "leave out the columns `A,B`")
	f.Var(choice(&o.Missing, "error", "drop", "mean"), "missing", "for an empty or NA cell: stop, give its row the label -1, or use the column's mean (default: error)")
}

// layoutFlags declares the flags that settle how a file is read.
func layoutFlags(f *flagSet, o *dataio.Options) {
	f.section("File layout (worked out from the file; an error says when one is needed)")
	f.Var(choice(&o.Format, dataio.Formats...), "format", "the kind of file")
	f.Var(choice(&o.Header, "auto", "yes", "no"), "header", "whether the first row names the columns")
	f.StringVar(&o.Delimiter, "delimiter", "", "the `CHARACTER` between cells, or tab or space")
	f.Var(choice(&o.Decimal, ".", ","), "decimal", "the decimal mark")
	f.Var(count(&o.SkipLines, 0, math.MaxInt32), "skip-lines", "lines to skip at the top")
}

// readOptions completes the options from the flags with what every read needs.
func (s *session) readOptions(o dataio.Options, threads int) dataio.Options {
	o.Stdin, o.Threads, o.Parquet = s.stdin, threads, parquet.Format{}
	s.progress.begin(ascfast.StageRead)
	o.Progress = func(done, total int64) { s.progress.set(ascfast.StageRead, done, total) }
	return o
}

// open reads files as one table of features.
func (s *session) open(paths []string, o dataio.Options, threads int) (*dataio.Dataset, error) {
	return dataio.Open(s.ctx, paths, s.readOptions(o, threads))
}

// features returns the rows of a data set, dense or sparse, as the engine takes them.
func features(data *dataio.Dataset) rows.Source {
	if data.Sparse != nil {
		return rows.Sparse(data.Sparse)
	}
	return data.Source
}

func writeOptions(columns []string, threads int) dataio.WriteOptions {
	return dataio.WriteOptions{Columns: columns, Threads: threads, Parquet: parquet.Format{}}
}
