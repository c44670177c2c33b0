package dataio

import (
	"io"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/text"
	"github.com/ascfast/ascfast/rows"
)

// The limits of a table, past which it is refused.
const (
	MaxColumns = text.MaxColumns
	MaxLine    = text.MaxLine
	MaxClasses = 1 << 20
	MaxLevels  = 1 << 16
)

// Formats are the values of [Options.Format].
var Formats = []string{"auto", "text", "npy", "parquet", "arrow", "arff", "fvecs", "bvecs", "libsvm", "mtx", "npz", "edges", "matrix", "gml", "graphml", "pajek", "metis", "adjlist"}

// Columnar is a format that this package does not link: parquet.Format.
type Columnar = column.Format

// ColumnarInput is such a format that is only read: arrow.Format.
type ColumnarInput = column.Opener

// Options say how to read. The zero value works everything out from the files.
// A column is given by its name, in any letter case, or by its number from 1.
type Options struct {
	// LabelColumn holds the true classes, and WeightColumn how many rows each row counts as.
	// With "none", an ARFF file's class is a feature.
	LabelColumn, WeightColumn string
	// IDColumn names the rows. With "none", no column is taken for one.
	IDColumn    string
	DropColumns []string
	// CategoryColumns are categories even if they hold numbers. Only their empty cells are missing.
	CategoryColumns []string
	// Columns, if set, are the features to read, in this order.
	Columns []string
	// Kinds, if set, are a model's. They fix what each feature holds, and the numbers of its levels.
	Kinds []rows.Kind
	// Width, if set, is a model's number of columns, which a LIBSVM file does not state.
	// Without Kinds, they are all plain numbers.
	Width int
	// Missing is "error" (the default), "drop" or "mean".
	Missing string
	// Fills, if set, are a model's. They take the place of the files' own means, and make "mean" the default.
	Fills []float64
	// Transpose makes the files' columns the rows. IDColumn and DropColumns name the files' columns.
	Transpose bool
	// Bipartite keeps apart the nodes in the two columns of a list of edges, even where their names are equal.
	Bipartite bool

	// Format is one of [Formats].
	Format string
	// Header is "auto", "yes" or "no".
	Header string
	// Delimiter is one character, "tab", or "space" for any run of blanks.
	Delimiter string
	// Decimal is "." or ",".
	Decimal string
	// DateOrder is "dmy" or "mdy", for dates such as 01/02/2024.
	DateOrder string
	// Sheet names the sheet of a workbook, or gives its number from 1. The default is the first with cells.
	Sheet string
	// SkipLines is the number of lines above a table.
	SkipLines int

	// Stdin is read for the path "-".
	Stdin io.Reader
	// Threads of 0 means all cores.
	Threads int
	// Progress is told, one call at a time, how many bytes are read. The total is 0 where it is unknown.
	Progress func(done, total int64)
	Parquet  Columnar
	Arrow    ColumnarInput
}

func (o *Options) check() error {
	for _, choice := range []struct {
		flag, value string
		values      []string
	}{
		{"missing", o.Missing, []string{"error", "drop", "mean"}},
		{"format", o.Format, Formats},
		{"header", o.Header, []string{"auto", "yes", "no"}},
		{"date-order", o.DateOrder, []string{"dmy", "mdy"}},
		{"decimal", o.Decimal, []string{".", ","}},
	} {
		if choice.value != "" && !slices.Contains(choice.values, choice.value) {
			return optionErrorf("--%s must be one of %q, not %q", choice.flag, choice.values, choice.value)
		}
	}
	if o.Delimiter != "" && (o.delimiter() >= 0x80 || o.delimiter() == 0 || strings.ContainsRune("\"\r\n0123456789+-.eE", rune(o.delimiter()))) {
		return optionErrorf("--delimiter must be tab, space or one ASCII character that is no quote or part of a number, not %q", o.Delimiter)
	}
	if o.Transpose && (o.LabelColumn != "" || o.WeightColumn != "" || len(o.CategoryColumns) > 0) {
		return optionErrorf("--transpose leaves no column for classes, weights or categories; leave those flags out")
	}
	if o.SkipLines < 0 {
		return optionErrorf("--skip-lines must not be negative")
	}
	return nil
}

func (o *Options) delimiter() byte {
	switch {
	case o.Delimiter == "tab" || o.Delimiter == `\t`:
		return '\t'
	case o.Delimiter == "space":
		return text.Space
	case len(o.Delimiter) == 1:
		return o.Delimiter[0]
	}
	return 0
}

func (o *Options) allowsMissing() bool { return o.Missing == "drop" || o.fillsMissing() }

func (o *Options) fillsMissing() bool {
	return o.Missing == "mean" || o.Missing == "" && o.Fills != nil
}

func (o *Options) hints() text.Hints {
	hints := text.Hints{Header: o.Header == "yes", NoHeader: o.Header == "no",
		Names: slices.Concat(o.Columns, o.DropColumns, o.CategoryColumns, []string{o.WeightColumn})}
	for _, name := range [...]string{o.LabelColumn, o.IDColumn} {
		if name != "none" {
			hints.Names = append(hints.Names, name)
		}
	}
	if hints.Delimiter = o.delimiter(); o.Decimal != "" {
		hints.Decimal = o.Decimal[0]
	}
	return hints
}
