package dataio

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/array"
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/sparse"
)

// loadTransposed reads the files as they are, and then turns them. A model's columns are the files' rows.
func (l *loader) loadTransposed(paths []string) (*Dataset, error) {
	model := l.options
	l.options.Columns, l.options.Kinds, l.options.Width, l.numbersOnly = nil, nil, 0, true
	if len(paths) == 1 {
		paths = []string{cmp.Or(matrixOf10x(paths[0]), paths[0])}
	}
	return l.load(paths, func(l *loader) (err error) {
		l.options = Options{Columns: model.Columns, Kinds: model.Kinds, Missing: model.Missing, Fills: model.Fills}
		if l.ClassNames, l.classes = nil, (array.Stack{}); l.Sparse != nil {
			err = l.transposeSparse()
		} else {
			err = l.transposeDense()
		}
		if err != nil {
			return err
		}
		return l.finishFeatures()
	})
}

// matrixOf10x returns the matrix in a folder of 10x Genomics, or "".
func matrixOf10x(folder string) string {
	if matrix := filepath.Join(folder, "matrix.mtx"); besideMatrix(matrix, "barcodes.tsv") != "" {
		return besideMatrix(matrix, "matrix.mtx")
	}
	return ""
}

// besideMatrix returns the file of a name, plain or compressed by gzip, that goes with a matrix.mtx, or "".
func besideMatrix(matrix, name string) string {
	folder, base := filepath.Split(matrix)
	if prefix, _, found := strings.Cut(base, "matrix.mtx"); found {
		for _, path := range [...]string{folder + prefix + name, folder + prefix + name + ".gz"} {
			if _, err := os.Stat(path); err == nil {
				return path
			}
		}
	}
	return ""
}

func (l *loader) transposeSparse() (err error) {
	if err := checkSparseShape(int64(l.Sparse.Columns), int64(l.Sparse.Rows), int64(len(l.Sparse.Values))); err != nil {
		return err
	}
	if l.Sparse, err = sparse.Transpose(l.pool, l.Sparse); err != nil {
		return err
	}
	l.inputRows, l.ids, l.IDColumn, l.exact = l.Sparse.Rows, idList{}, "", nil
	if len(l.files) > 1 {
		return nil
	}
	matrix := l.files[0].path
	barcodes := besideMatrix(matrix, "barcodes.tsv")
	cells, err := l.namesIn(barcodes, 0, l.Sparse.Rows)
	if err != nil {
		return err
	}
	if cells != nil {
		l.IDColumn = filepath.Base(barcodes)
	}
	l.Columns, err = l.namesIn(cmp.Or(besideMatrix(matrix, "features.tsv"), besideMatrix(matrix, "genes.tsv")), 1, l.Sparse.Columns)
	return cmp.Or(err, l.setIDs(cells))
}

// namesIn returns one cell of each line of a file, or its last if it has fewer. There must be count lines.
func (l *loader) namesIn(path string, cell, count int) (names []string, err error) {
	if path == "" {
		return nil, nil
	}
	beside := newLoader(l.pool.Context(), Options{}, 0)
	beside.files = []origin{{path: path}}
	var in input
	defer in.close()
	if err := beside.openInput(path, &in); err != nil {
		return nil, inFile(path, err)
	}
	reader, _ := beside.openText(&in)
	err = reader.EachLine(func(line []byte) error {
		if cells := strings.Split(string(line), "\t"); len(line) > 0 {
			names = append(names, cells[min(cell, len(cells)-1)])
		}
		return nil
	})
	if err == nil && len(names) != count {
		err = fmt.Errorf("the file has %d names where the matrix needs %d; mend it, or move it away", len(names), count)
	}
	return names, inFile(path, err)
}

func (l *loader) transposeDense() error {
	if !l.features.Uniform() {
		return errUnevenFiles
	}
	width, height := l.inputRows, l.features.Columns()
	if width > MaxColumns {
		return tooWide(width)
	}
	// Rows that lie one after another are the columns of the transpose.
	data, err := l.store.Reserve(8 * int64(width) * int64(height))
	if err != nil {
		return err
	}
	err = scanStack(l.pool, &l.features, max(1, blockValues/height), func(first int, values []float64) error {
		return data.Put(store.Bytes(values), 8*int64(first)*int64(height))
	}, func(err error) error { return err })
	names, failure := l.ids.all()
	if err = cmp.Or(err, failure); err != nil {
		return err
	}
	ids := l.Columns
	if l.first.isList {
		ids = nil
	}
	l.files, l.first, l.features, l.Columns, l.IDColumn = l.files[:1], nil, array.Stack{}, nil, ""
	p, err := l.plan(schema{width: width, names: names})
	if err != nil {
		return err
	}
	if l.inputRows = height; ids != nil {
		l.IDColumn = "the header"
	}
	return cmp.Or(l.setIDs(ids), l.addFeatures(array.New(data, array.TypeOf[float64](), height, width, true).Pick(p.features...)))
}
