package command

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/metrics"
)

// report is what --report writes for one k.
type report struct {
	*ascfast.Result
	Metrics *metrics.Scores `json:"metrics,omitempty"`
	// Dropped counts the rows that --missing drop left out, which Rows does not.
	Dropped int `json:"dropped,omitempty"`
}

// newReport adds to a result what the command knows of the input.
func newReport(result *ascfast.Result, data *dataio.Dataset, reading time.Duration) report {
	// Scripts rely on these keys and lists, also where a method has nothing to put there.
	seconds := map[ascfast.Stage]float64{ascfast.StageAnchors: 0, ascfast.StageLAE: 0, ascfast.StageEigen: 0, ascfast.StageKMeans: 0}
	maps.Copy(seconds, result.Seconds)
	seconds[ascfast.StageRead] += reading.Seconds()
	result.Seconds = seconds
	result.Eigenvalues = append([]float64{}, result.Eigenvalues...)
	result.Warnings = append([]string{}, slices.Concat(data.Warnings, classesAmongFeatures(data), result.Warnings)...)
	result.Notes = slices.Concat(data.Notes, result.Notes)
	return report{Result: result, Dropped: data.InputRows() - data.Rows()}
}

// classesAmongFeatures warns of a feature whose name says that it holds the answer.
func classesAmongFeatures(data *dataio.Dataset) (warnings []string) {
	for _, name := range data.Columns {
		if slices.Contains([]string{"class", "label", "target", "cluster"}, strings.ToLower(name)) {
			warnings = append(warnings, fmt.Sprintf("the column %q was used as a feature; if it holds known classes, name it with --label-column or --drop-columns", name))
		}
	}
	return warnings
}

// writeReports writes one object, or for several k a list of them.
func writeReports(w io.Writer, reports []report, elapsed time.Duration) error {
	for _, r := range reports {
		r.Seconds[ascfast.StageTotal] = elapsed.Seconds()
	}
	if len(reports) == 1 {
		return writeJSON(w, reports[0])
	}
	return writeJSON(w, reports)
}
