package ascfast

import (
	"fmt"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/rows"
)

func (result *Result) warnf(format string, args ...any) {
	result.Warnings = append(result.Warnings, fmt.Sprintf(format, args...))
}

func (result *Result) notef(format string, args ...any) {
	result.Notes = append(result.Notes, fmt.Sprintf(format, args...))
}

// describeRows adds the settings, notes and warnings that the facts of a fit of rows call for.
func (r *run) describeRows(result *Result, facts method.Facts, found *cut.Clustering) {
	s := &result.Settings
	s.Sample, s.Dimensions, s.Anchors, s.Neighbors, s.Sigma = facts.Sample, facts.Dimensions, facts.Anchors, facts.Neighbors, facts.Sigma
	if s.Metric, s.Scale = Metric(facts.Metric), Scale(facts.Scale); r.Method == ASC {
		s.Affinity = r.Affinity
	}
	r.describeFrame(result, facts)
	// A few points out of all others' reach are outliers. More speak of the width.
	const isolated = "%d of %d %s have no affinity to any other at this sigma"
	if 10*facts.Isolated > facts.Nodes {
		result.warnf(isolated+"; try a larger one", facts.Isolated, facts.Nodes, facts.Noun)
	} else if facts.Isolated > 0 {
		result.notef(isolated, facts.Isolated, facts.Nodes, facts.Noun)
	}
	if facts.Unlinked {
		result.warnf("with one neighbour no two landmarks share a row, so the clusters say little; give more")
	}
	if facts.Recall > 0 {
		result.notef("the search found about %.0f%% of the true neighbours; %s finds all", 100*facts.Recall, r.spell("search", "exact"))
	}
	if r.Method == PIC {
		result.notef("the power iteration stopped at p = %d", found.Steps)
	}
	r.describeCut(result, found, "as too few rows are distinct")
}

func (r *run) describeFrame(result *Result, facts method.Facts) {
	if chosen := map[Scale]string{
		Balanced: "the columns are in different units, and were balanced",
		TFIDF:    "the values are counts, and were compared by tf-idf and cosine",
	}[result.Settings.Scale]; chosen != "" && r.Scale == AutoScale {
		result.notef("%s; %s leaves them as they are", chosen, r.spell("scale", "none"))
	}
	if result.Settings.Metric == Haversine && r.Metric == AutoMetric {
		result.notef("latitude and longitude were taken as places on a sphere (haversine); %s takes them as numbers", r.spell("metric", "euclidean"))
	}
	if facts.Unshifted {
		result.notef("columns were scaled but not shifted, which would fill in the zeros of sparse rows")
	}
}

func (r *run) warnOfRounding(results []*Result, data rows.Source) {
	if warning := rows.RoundingWarning(data, r.ColumnNames); warning != "" {
		for _, result := range results {
			result.Warnings = append(result.Warnings, warning)
		}
	}
}

// describeGraph notes what was done to a given graph.
func describeGraph(result *Result, g *graph.Graph) {
	if g.Directed && g.Mutual {
		result.notef("the graph was directed, and was made symmetric: each pair has the mean of its two directions")
	}
	if g.Loops > 0 {
		result.notef("self-loops were ignored (%d)", g.Loops)
	}
}

// describeCut adds what a clustering calls for, with the reason why it may have too few clusters.
func (r *run) describeCut(result *Result, found *cut.Clustering, whyFewer string) {
	describeSolve(result, found)
	wanted := found.Wanted
	if found.Scores != nil {
		wanted = max(wanted, r.MinK)
	}
	if found.Scores != nil && wanted == 1 && r.MaxK != 1 {
		r.explainOne(result, found)
	}
	if found.Orphans > 0 && !r.Outliers {
		result.notef("detached fragments with too little evidence for a cluster joined the largest (%d members in all)", found.Orphans)
	}
	if found.Structureless {
		result.warnf("the graph has no structure: no split of it is better than chance, so the clusters may be arbitrary")
	} else if found.Crowded > 0 && found.Wanted > 1 {
		result.warnf("the graph has %d detached groups, so the smallest %d share one cluster; ask for more clusters to part them", found.Components, found.Crowded+1)
	}
	if result.K < wanted {
		result.warnf("only %d of the %d clusters could be formed, %s", result.K, wanted, whyFewer)
	}
}

// explainOne says why no more than one cluster was chosen.
func (r *run) explainOne(result *Result, found *cut.Clustering) {
	why, size := "no gap or thin place divides the data", r.spell("min-size", fmt.Sprint(r.MinSize))
	remedy := fmt.Sprintf("give %s or %s to divide it anyway", r.spell("k", ""), r.spell("min-k", ""))
	switch percent := int(100 * found.Nearest); {
	case r.MinSize > 1 && found.Components > 1 && found.Stray == nil:
		why, remedy = "detached groups had to join to meet "+size, "lower that to part them"
	case r.MinSize > 1:
		why, remedy = "no split both stands out and meets "+size, "lower that, or "+remedy
	case percent > 0:
		why = fmt.Sprintf("the clearest split has only %d%% of the evidence that it needs", min(percent, 99))
	}
	result.notef("there is one cluster, as %s; %s", why, remedy)
}

func describeSolve(result *Result, found *cut.Clustering) {
	if !found.Solve.Converged {
		result.warnf("the eigensolver stopped at a residual of %.2g without converging, so the clusters may be poor", found.Solve.Residual)
	}
}

func describeEigenmap(result *Result, found *cut.Clustering) {
	describeSolve(result, found)
	if found.Components > 1 {
		result.warnf("the graph has %d detached groups, so its first dimensions only tell those apart", found.Components)
	}
}
