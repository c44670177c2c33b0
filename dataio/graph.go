package dataio

import (
	"cmp"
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
	return newLoader(ctx, options, memoryBudget).loadGraph(paths)
}

// OpenDistances is [OpenGraph] for pairwise distances. Graph then has every pair both
// ways, at the least distance that is listed for it, and a stored zero is a distance.
func OpenDistances(ctx context.Context, paths []string, options Options) (*Dataset, error) {
	l := newLoader(ctx, options, memoryBudget)
	l.distances = true
	return l.loadGraph(paths)
}

func (l *loader) loadGraph(paths []string) (*Dataset, error) {
	if l.options.Transpose || len(l.options.CategoryColumns) > 0 {
		return nil, optionErrorf("--transpose and --category-columns apply only to tables of features; leave them out")
	}
	l.graph, l.numbersOnly = true, true
	return l.load(paths, (*loader).finishGraph)
}

// looksLikeEdges tells a list of edges from a dense matrix.
func (l *loader) looksLikeEdges(layout *text.Layout) (bool, error) {
	if layout.Width < 2 {
		return false, nil
	}
	from, to := layout.Column(0), layout.Column(1)
	_, _, named := endColumns(&plan{names: layout.Names})
	switch {
	case named || l.bipartite || layout.Text[1] || layout.Attributes || l.options.WeightColumn != "":
		return true, nil
	case layout.Names != nil && (layout.Names[0] == "" || slices.Equal(layout.Names[1:], from)):
		return false, nil
	case layout.Width == 4 && len(from) > 4 && areNodeNumbers(slices.Concat(from, to)) && areTimestamps(layout.Column(3)):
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
		if err := l.finishEdges(); err != nil || l.guessedWeight == "" {
			return err
		}
		return excerptPairs(l.Graph).check(false, "--weight-column "+shellWord(l.guessedWeight))
	case l.Graph != nil && l.distances && l.Graph.Rows == l.Graph.Columns:
		l.Graph = bothWays(l.Graph.Rows, entriesOf(l.Graph))
		return nil
	case l.Graph != nil:
		return nil
	case l.features.Columns() == 1 && l.inputRows > 1:
		return errors.New("the matrix has one column, so it is not square; if it comes from pdist, save scipy.spatial.distance.squareform of it")
	case l.features.Columns() != l.inputRows:
		return fmt.Errorf("the matrix has %d rows and %d columns, so it is not square; give --format edges if it lists edges, or leave --graph and --distances out if it holds features", l.inputRows, l.features.Columns())
	case l.options.Missing == "drop":
		return optionErrorf("--missing drop would leave a similarity matrix no longer square; put 0 where a similarity is missing")
	}
	if !l.features.Uniform() {
		return errUnevenFiles
	}
	sample, err := l.excerptDense()
	if err == nil && (l.distances || l.options.Format != "matrix") {
		err = sample.check(l.distances, "--format matrix")
	}
	if err = cmp.Or(l.nameNodes(), err); err != nil {
		return err
	}
	return l.finishFeatures()
}

// nameNodes gives a dense matrix's rows the ids of its header, or else their numbers from 0.
func (l *loader) nameNodes() error {
	var ids column.Texts
	switch named := len(l.Columns) == l.inputRows; {
	case l.ids.rows == 0 && named:
		return l.setIDs(l.Columns)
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
