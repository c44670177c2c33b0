package frame

import "github.com/ascfast/ascfast/rows"

// Scale is how columns are brought to a common size. The values are the names that users see.
type Scale string

// The scalings. The zero value is chosen from the columns.
const (
	AutoScale Scale = ""
	Unscaled  Scale = "none"
	Standard  Scale = "standard"
	MinMax    Scale = "minmax"
	// Balanced divides by a robust spread, and weighs a column by the structure that it shows.
	Balanced Scale = "balanced"
	// TFIDF damps counts, weighs columns by their rarity, and brings rows to length one.
	TFIDF Scale = "tfidf"
	// Learned is the outcome of [Options.Examples].
	Learned Scale = "learned"
)

// Metric is the distance between rows. The values are the names that users see.
type Metric string

// The metrics. The zero value is chosen from the columns, unless the scale is given.
const (
	AutoMetric Metric = ""
	Euclidean  Metric = "euclidean"
	Cosine     Metric = "cosine"
	Haversine  Metric = "haversine"
)

// Options says which frame to learn.
type Options struct {
	Scale  Scale
	Metric Metric
	// Names and Kinds have one entry a column, or are nil.
	Names []string
	Kinds []rows.Kind
	// Examples, if set, decide the weights of the columns.
	Examples *Examples
	// Sparse asks for a frame that touches only nonzeros.
	Sparse bool
	// Width, unless 0, fits dense points to a neighbour graph for K clusters, where K is 0 if unknown. Wide
	// rows are projected to about Width coordinates, directions of noise dropped, and lattices spread.
	Width, K int
	// Unspread leaves the lattices as they are.
	Unspread bool
}

// Choice is the scale and metric that a frame was learned with, after every automatic choice.
type Choice struct {
	Scale  Scale
	Metric Metric
}
