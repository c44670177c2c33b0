package dataio

import "context"

// OpenGraph reads pairwise similarities. It sets Source for a dense matrix and
// Graph for the other formats. The nodes always have ids.
func OpenGraph(ctx context.Context, paths []string, options Options) (*Dataset, error) {
	return newLoader(ctx, options, memoryBudget).load(paths, (*loader).readFeatures, (*loader).finishGraph)
}

func (l *loader) finishGraph() error {
	if l.ids.rows == 0 {
		l.ids.addCounting(0, l.inputRows)
	}
	return l.finishFeatures()
}
