package ascfast

import (
	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/method"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/sparse"
)

// NoCluster is the label of an outlier.
const NoCluster = assign.None

// Result is the outcome of a fit. Its JSON form is the command's report.
type Result struct {
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	// K is the number of clusters found, which is less than was asked only with a warning.
	K     int   `json:"k"`
	Sizes []int `json:"sizes"`
	// Outliers counts the rows that got [NoCluster], which Sizes leaves out.
	Outliers int `json:"outliers,omitempty"`
	// Support is that of this clustering, which is one of the Levels. Those go from coarse to fine.
	Support float64 `json:"support"`
	Levels  []Level `json:"levels"`
	// Eigenvalues are the largest of the normalised affinity, from 1 down.
	Eigenvalues []float64 `json:"eigenvalues"`
	// Components counts the detached groups of the graph, strays included.
	Components int `json:"components"`
	// Evidence scores each k that AutoK considered.
	Evidence []KScore `json:"auto_k,omitempty"`
	// Clusters says what each cluster is. A graph's fit sets it, and for rows [Result.Describe] does.
	Clusters []Cluster `json:"clusters,omitempty"`
	Settings Settings  `json:"settings"`
	// Seconds is the time of each stage.
	Seconds  map[Stage]float64 `json:"seconds"`
	Warnings []string          `json:"warnings"`
	// Notes say what was done to the input that is no cause for worry.
	Notes []string `json:"notes,omitempty"`

	// Labels numbers the clusters from 0, in input order. It is nil where a LabelStore took them.
	Labels []int32 `json:"-"`
	// Model labels new rows. It is nil for graphs and for the methods that cannot, which set Embedding.
	Model     *Model        `json:"-"`
	Embedding kernel.Points `json:"-"`
	// Map has two coordinates for each row, where Options.Map is set and there is no Model to give them.
	Map kernel.Points `json:"-"`
}

func (result *Result) setLevels(levels []Level, chosen int) {
	result.Levels, result.K, result.Support = levels, levels[chosen].K, levels[chosen].Support
}

// fromNodes gives each row the labels and embedding of its node. nodeOf is nil where every row is one.
func (result *Result) fromNodes(found *cut.Clustering, nodeOf []int32, outliers bool) {
	var levels []Level
	byRow, chosen := method.RowLevels(found, nodeOf, outliers)
	for _, level := range byRow {
		levels = append(levels, Level{K: level.K, Support: level.Support, Labels: level.Labels})
	}
	result.setLevels(levels, chosen)
	if result.Labels, result.Embedding = levels[chosen].Labels, found.Embedding; nodeOf != nil {
		result.Embedding = found.Embedding.Pick(nodeOf)
	}
}

// Level is one of the nested clusterings that the data supports.
type Level struct {
	K int `json:"k"`
	// Support is how much clearer its least clear split is than the clearest that it leaves
	// uncut, as a natural logarithm. It is 0 where nothing speaks for the level, or nothing was measured.
	Support float64 `json:"support"`
	// Labels is set only in a result that has no model. Otherwise [Model.PredictLevels] gives them.
	Labels []int32 `json:"-"`
	// Clusters describes the level, for a graph that was fitted with Options.Map.
	Clusters []Cluster `json:"-"`
}

// KScore is the evidence for one number of clusters. The highest score wins.
type KScore struct {
	K     int     `json:"k"`
	Score float64 `json:"score"`
}

// Settings is what a fit ran with, after every automatic choice.
type Settings struct {
	Method    Method   `json:"method"`
	Affinity  Affinity `json:"affinity,omitempty"`
	Anchors   int      `json:"anchors"`
	Neighbors int      `json:"neighbors,omitempty"`
	Sigma     float64  `json:"sigma,omitempty"`
	Metric    Metric   `json:"metric,omitempty"`
	Scale     Scale    `json:"scale,omitempty"`
	// Cut, Assign and Regularization are those of [GraphOptions].
	Cut            Cut     `json:"cut,omitempty"`
	Assign         Assign  `json:"assign,omitempty"`
	Regularization float64 `json:"regularization,omitempty"`
	// Sample is the number of rows that the model was learned from.
	Sample int `json:"sample,omitempty"`
	// Dimensions is the number of columns left after projection.
	Dimensions int    `json:"dimensions,omitempty"`
	Backend    string `json:"backend"`
	Eigen      string `json:"eigen"`
	// Calls counts what ran on the backend, by routine: OpenBLAS's dsyevr, dpotrf, sgemm and dgemm, or Go's ql.
	Calls   map[string]int `json:"calls"`
	SIMD    string         `json:"simd"`
	Threads int            `json:"threads"`
	Seed    uint64         `json:"seed"`
}

// LabelStore takes labels that need not fit in memory.
type LabelStore interface {
	// Put stores the labels of the rows from first on, and does not keep the
	// slice. Several goroutines call it at once, for different rows. A row may
	// be put again; labels are final only when the fit returns.
	Put(first int, labels []int32) error
}

// Outputs says what [Model.Stream] computes beside the labels.
type Outputs struct{ Embedding, Confidence, Mapping, Levels bool }

// Batch is the results for consecutive rows. Its memory is reused once emit returns.
type Batch struct {
	First  int
	Labels []int32
	// Embedding is the rows of P·U.
	Embedding kernel.Points
	// Confidence is near 1 deep inside a cluster. It falls to 0 on the border of two, and far from all. An outlier has less than a half.
	Confidence []float32
	// Distance, which comes with Confidence, is the root mean square distance
	// to the row's anchors, in the units left after scaling.
	Distance []float32
	// Mapping is the rows of P.
	Mapping *sparse.CSR[float32]
	// Levels has, row after row, a label for each of [Model.Levels].
	Levels []int32
}
