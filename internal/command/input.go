package command

import (
	"fmt"
	"math"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/dataio/arrow"
	"github.com/ascfast/ascfast/dataio/parquet"
	"github.com/ascfast/ascfast/rows"
)

// columnFlags declares the flags that say what each column of a table is for.
func columnFlags(f *flagSet, o *dataio.Options) {
	f.section("Columns (by name, or by number from 1)")
	f.StringVar(&o.LabelColumn, "label-column", "", "the `NAME` of the true classes, which are no feature and only score the result")
	f.StringVar(&o.IDColumn, "id-column", "", "the `NAME` of the rows' ids, which come back in the output; none never takes a column for ids (default: an index column, or a first column of distinct names)")
	f.StringSliceVar(&o.DropColumns, "drop-columns", nil, "leave out the columns `A,B`")
	f.StringSliceVar(&o.CategoryColumns, "category-columns", nil, "take the columns `A,B` as categories, even if they hold numbers (text and True or False need no flag)")
	f.BoolVar(&o.Transpose, "transpose", false, "the things to cluster are the columns, as in genes × cells")
	f.Var(choice(&o.Missing, "error", "drop", "mean"), "missing", "for an empty or NA cell: stop, give its row the label -1, or use the column's mean or most common level (default: error)")
}

// layoutFlags declares the flags that settle how a file is read.
func layoutFlags(f *flagSet, o *dataio.Options) {
	f.section("File layout (worked out from the file; an error says when one is needed)")
	f.Var(choice(&o.Format, dataio.Formats...), "format", "the kind of file")
	f.Var(choice(&o.Header, "auto", "yes", "no"), "header", "whether the first row names the columns")
	f.StringVar(&o.Delimiter, "delimiter", "", "the `CHARACTER` between cells, or tab or space")
	f.Var(choice(&o.Decimal, ".", ","), "decimal", "the decimal mark")
	f.Var(choice(&o.DateOrder, "dmy", "mdy"), "date-order", "whether the day or the month comes first in 01/02/2024")
	f.StringVar(&o.Sheet, "sheet", "", "the `NAME` or number of a workbook's sheet (default: the first with cells)")
	f.Var(count(&o.SkipLines, 0, math.MaxInt32), "skip-lines", "lines to skip at the top")
}

// readOptions completes the options from the flags with what every read needs.
func (s *session) readOptions(o dataio.Options, threads int) dataio.Options {
	o.Stdin, o.Threads, o.Parquet, o.Arrow = s.stdin, threads, parquet.Format{}, arrow.Format{}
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
		return data.SparseRows()
	}
	return data.Source
}

func writeOptions(columns []string, threads int) dataio.WriteOptions {
	return dataio.WriteOptions{Columns: columns, Threads: threads, Parquet: parquet.Format{}}
}

// sayKinds names the columns that are not plain numbers.
func (s *session) sayKinds(data *dataio.Dataset) {
	var categories, dates []string
	for j, kind := range data.Kinds {
		name := fmt.Sprint("column ", j+1)
		if data.Columns != nil {
			name = data.Columns[j]
		}
		if kind.Levels != nil {
			categories = append(categories, fmt.Sprintf("%s (%s)", name, plural(len(kind.Levels), "level")))
		} else if kind.Time {
			dates = append(dates, name)
		}
	}
	if categories != nil {
		s.say("Categories: %s.", list(categories, 24))
	}
	if dates != nil {
		s.say("Dates: %s.", list(dates, 24))
	}
}
