package dataio

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/dataio/internal/column"
	"github.com/ascfast/ascfast/dataio/internal/text"
)

var errOneGraph = errors.New("a sparse matrix is a whole graph, so it cannot be joined with other files; give it alone")

// OpenGraph reads pairwise similarities. It sets Source for a dense matrix and
// Graph for the other formats. The nodes always have ids.
func OpenGraph(ctx context.Context, paths []string, options Options) (*Dataset, error) {
	return newLoader(ctx, options, memoryBudget).load(paths, (*loader).readGraph, (*loader).finishGraph)
}

func (l *loader) readGraph(in *input) error {
	switch {
	case l.Graph != nil:
		return errOneGraph
	case in.format == "npz":
		return readNPZ[float64](l, in)
	case in.format == "mtx":
		return readMarket[float64](l, in)
	case in.format == "libsvm":
		return optionErrorf("LIBSVM holds features, not a graph; leave --graph out")
	case in.format != "text" && in.format != "edges":
		return l.readFeatures(in)
	}
	reader, err := l.openText(in)
	if err != nil {
		return err
	}
	hints := l.options.hints()
	hints.Pairs = l.options.Format != "matrix" && l.first == nil
	layout, err := l.readLayout(reader, hints)
	if err != nil {
		return err
	}
	isEdges := hints.Pairs && (in.format == "edges" || l.edges != nil)
	if hints.Pairs && !isEdges {
		if isEdges, err = l.looksLikeEdges(layout); err != nil {
			return err
		}
	}
	if isEdges {
		return l.readEdges(reader, layout)
	}
	return l.readTable(reader, layout)
}

// looksLikeEdges tells a list of edges from a dense matrix.
func (l *loader) looksLikeEdges(layout *text.Layout) (bool, error) {
	if layout.Width < 2 {
		return false, nil
	}
	from, to := layout.Column(0), layout.Column(1)
	_, _, named := endColumns(&plan{names: layout.Names})
	switch {
	case named || layout.Text[1] || hasAttributes(layout) || l.options.WeightColumn != "":
		return true, nil
	case layout.Names != nil && (layout.Names[0] == "" || slices.Equal(layout.Names[1:], from)):
		return false, nil
	case layout.Width > 3 || !layout.Text[0] && !areNodeNumbers(from) || !areNodeNumbers(to):
		return false, nil
	case len(from) == layout.Width && !layout.Text[0]:
		return false, errors.New("the table is ambiguous, since it may be a list of edges or a square matrix; say which with --format edges or --format matrix")
	}
	return true, nil
}

func (l *loader) finishGraph() error {
	switch {
	case l.edges != nil && l.features.Rows() > 0:
		return errMixed
	case l.edges != nil:
		return l.finishEdges()
	case l.Graph != nil:
		return nil
	case l.features.Columns() != l.inputRows:
		return fmt.Errorf("the matrix has %d rows and %d columns, so it is not square; give --format edges if it lists edges, or leave --graph out if it holds features", l.inputRows, l.features.Columns())
	case l.options.Missing == "drop":
		return optionErrorf("--missing drop would leave a similarity matrix no longer square; put 0 where a similarity is missing")
	}
	if err := l.nameNodes(); err != nil {
		return err
	}
	return l.finishFeatures()
}

// nameNodes gives a dense matrix's rows the ids of its header, or else their numbers from 0.
func (l *loader) nameNodes() error {
	var ids column.Texts
	switch named := len(l.Columns) == l.inputRows; {
	case l.ids.rows == 0 && named:
		for _, name := range l.Columns {
			ids.Add([]byte(name))
		}
		return l.ids.add(l.store, &ids)
	case l.ids.rows == 0:
		l.ids.addCounting(0, l.inputRows)
	case named:
		if err := l.ids.read(&ids, 0, l.inputRows); err != nil {
			return err
		}
		// R changes names that it would not accept for columns, so only a name in another place is a fault.
		for i, name := range l.Columns {
			if id := string(ids.At(i)); id != name && slices.Contains(l.Columns, id) {
				return &Error{Row: i + 1, Err: fmt.Errorf("the row is named %s and the column in its place %s; put rows and columns in the same order", quote(id), quote(name))}
			}
		}
	}
	return nil
}
