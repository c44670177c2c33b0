package dataio

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ascfast/ascfast/dataio/internal/column"
)

// maxNamesBytes bounds a file of names.
const maxNamesBytes = 1 << 30

// InputRow returns a row's place from 0 in the files, where the dropped rows count too.
func (d *Dataset) InputRow(row int) int { return d.kept.input(row) }

// HasIDs reports whether the files name their rows.
func (d *Dataset) HasIDs() bool { return d.ids.rows > 0 }

// ID returns the id of a row, given its [Dataset.InputRow].
func (d *Dataset) ID(inputRow int) (string, error) {
	if inputRow < 0 || inputRow >= d.ids.rows {
		return "", fmt.Errorf("row %d has no id", inputRow)
	}
	var ids column.Texts
	if err := d.ids.read(&ids, inputRow, 1); err != nil {
		return "", err
	}
	return string(ids.At(0)), nil
}

// ReadNames returns a name for each feature, from a plain or compressed file with one on each line.
// The first line names index 1 of a LIBSVM file that has no index 0, and such a file need not reach the last name.
func (d *Dataset) ReadNames(ctx context.Context, path string, options Options) ([]string, error) {
	names, err := readLines(ctx, path, options)
	if err != nil {
		return nil, inFile(path, err)
	}
	given, columns := len(names), 0
	if d.Sparse != nil {
		columns = d.Sparse.Columns
	} else if d.Source != nil {
		_, columns = d.Source.Dims()
	}
	if d.libsvm && d.Sparse != nil && !slices.Contains(d.Sparse.Indices, 0) {
		names = slices.Insert(names, 0, "")
	}
	if len(names) < columns || len(names) > columns && !d.libsvm {
		return nil, inFile(path, fmt.Errorf("there are %d names for %d columns; give one name a line, and no header", given, columns-len(names)+given))
	}
	return names[:columns], nil
}

func readLines(ctx context.Context, path string, options Options) ([]string, error) {
	l := newLoader(ctx, Options{Stdin: options.Stdin, Format: "text"}, 0)
	l.files = []origin{{path: path}}
	var in input
	defer in.close()
	if err := l.openInput(path, &in); err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in.stream, unicode.BOMOverride(transform.Nop)), maxNamesBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxNamesBytes {
		return nil, fmt.Errorf("the names pass the limit of %d bytes", maxNamesBytes)
	}
	return strings.Split(strings.TrimRight(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n"), "\n"), nil
}
