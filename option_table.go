package ascfast

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/setting"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
)

// Option describes a field of [Options], as [Options.Set] and the command's flags name it.
type Option struct {
	Name string
	// Group is the heading that the command's help shows it under.
	Group string
	// Values stands for the value in a help text, as in "N|auto".
	Values string
	Help   string

	value setting.Value
	// readBy is the routes on which it may differ from its default. Zero means all.
	readBy route
	// idle is a value beside the default that asks for nothing, and so suits every route.
	idle string
	// goName and pythonName are needed only where they are not Name, as that language would case it.
	goName, pythonName string
}

// table describes every option, with values that are the fields of o. A new option is a field and a row here.
func (o *Options) table() []Option {
	const (
		anchored = viaLearned | viaGaussian | viaLSC | viaNystrom
		cutter   = viaLearned | viaNeighbors | viaGraph
		fromRows = ^viaGraph
	)
	return []Option{
		{Name: "min-k", Group: "Clusters", pythonName: "min_clusters", value: count(&o.MinK, 1, MaxClusters),
			Help: "the fewest clusters that may be chosen (default: 1)"},
		{Name: "max-k", Group: "Clusters", pythonName: "max_clusters", value: count(&o.MaxK, 1, MaxClusters),
			Help: "the most clusters that may be chosen (default: no bound)"},
		{Name: "min-size", Group: "Clusters", pythonName: "min_cluster_size", value: count(&o.MinSize, 1, math.MaxInt32),
			Help: "the fewest rows that a cluster may have (default: from the data)"},
		{Name: "outliers", Group: "Clusters", readBy: cutter, value: setting.Switch(&o.Outliers, "false", "true"),
			Help: "give the label -1 to rows that belong to no cluster"},

		{Name: "metric", Group: "Distances", readBy: fromRows, idle: "euclidean", value: setting.Choice(&o.Metric, AutoMetric, Euclidean, Cosine, Haversine),
			Help: "cosine suits embeddings and text, haversine latitude and longitude (default: from the columns)"},
		{Name: "scale", Group: "Distances", readBy: fromRows, idle: "none", value: setting.Choice(&o.Scale, AutoScale, Unscaled, Balanced, Standard, MinMax, TFIDF),
			Help: "rescale the columns: balanced suits mixed units, tfidf word counts (default: from the columns)"},

		{Name: "method", Group: "Method", readBy: fromRows, value: setting.Choice(&o.Method, ASC, NJW, LSC, PIC, Nystrom, LDMGI),
			Help: "anchor-based, exact Ng-Jordan-Weiss, landmark-based, power iteration, Nyström or local discriminant models (default: asc)"},
		{Name: "affinity", Group: "Method", readBy: fromRows, value: setting.Choice(&o.Affinity, Learned, Gaussian, NeighborGraph),
			Help: "for asc: learned from the rows, the paper's Gaussian, or the neighbour graph of all rows (default: learned)"},
		{Name: "sigma", Group: "Method", readBy: viaGaussian | viaOtherMethods, value: positive(&o.Sigma, math.MaxFloat64),
			Help: "the width of the Gaussian exp(-d²/2σ²), in the units left after --scale (default: auto)"},
		{Name: "anchors", Group: "Method", pythonName: "n_anchors", readBy: anchored, value: count(&o.Anchors, 1, MaxAnchors),
			Help: "the number of anchors or landmarks (default: from the data)"},
		{Name: "neighbors", Group: "Method", pythonName: "n_neighbors", readBy: anchored&^viaNystrom | viaNeighbors | viaLDMGI, value: count(&o.Neighbors, 1, MaxNeighbors),
			Help: "the anchors that describe a row (default: 3), or its neighbours in the graph of all rows (default: 10)"},
		{Name: "landmarks", Group: "Method", goName: "RandomLandmarks", readBy: viaLSC, value: setting.Switch(&o.RandomLandmarks, "kmeans", "random"),
			Help: "how lsc picks its landmarks (default: kmeans)"},
		{Name: "search", Group: "Method", goName: "ExactSearch", readBy: viaNeighbors, value: setting.Switch(&o.ExactSearch, "auto", "exact"),
			Help: "how the neighbour graph is found (default: approximately for over 20,000 dense rows of 8 columns or more)"},
		{Name: "eigen", Group: "Method", pythonName: "eigen_solver", readBy: ^viaPIC, value: setting.Choice(&o.Eigen, AutoEigen, Dsyevr, Iterative),
			Help: "the eigensolver (default: auto)"},
		{Name: "restarts", Group: "Method", pythonName: "n_init", value: count(&o.Restarts, 1, 10_000),
			Help: "the number of k-means runs (default: from 1 to 32, by their cost)"},
		{Name: "seed", Group: "Method", pythonName: "random_state", value: setting.Seed(&o.Seed),
			Help: "one seed always gives the same result (default: 0)"},

		{Name: "cut", Group: "Cut", readBy: cutter, value: setting.Choice(&o.Graph.Cut, NormalizedCut, RatioCut),
			Help: "balance the clusters by their edges or by their nodes (default: normalized)"},
		{Name: "assign", Group: "Cut", pythonName: "assign_labels", readBy: cutter, value: setting.Choice(&o.Graph.Assign, KMeans, PivotedQR, Discretize),
			Help: "how eigenvectors become labels (default: kmeans)"},
		{Name: "dimensions", Group: "Cut", pythonName: "n_components", readBy: cutter, value: count(&o.Graph.Dimensions, 1, MaxClusters),
			Help: "the eigenvectors that labels are read from (default: from k)"},
		{Name: "tolerance", Group: "Cut", pythonName: "eigen_tol", value: positive(&o.Graph.Tolerance, 1),
			Help: "the eigensolver's tolerance (default: auto)"},
		{Name: "regularization", Group: "Cut", readBy: cutter, value: regularization(&o.Graph.Regularization),
			Help: "what is added to each degree, as a share of the mean degree (default: auto)"},

		{Name: "threads", Group: "Running", pythonName: "n_jobs", value: count(&o.Threads, 0, parallel.MaxThreads),
			Help: "threads to use; results do not depend on it (default: all usable cores)"},
		{Name: "backend", Group: "Running", value: setting.Choice(&o.Backend, AutoBackend, OpenBLAS, PureGo),
			Help: "the dense linear algebra (default: OpenBLAS if it is built in)"},
		{Name: "simd", Group: "Running", goName: "SIMD", value: setting.Choice(&o.SIMD, kernel.SIMDNames()...),
			Help: "the kernels' instruction set; none runs their Go twins (default: the widest)"},

		{Name: "map", value: setting.Switch(&o.Map, "false", "true"),
			Help: "lay out a map of the rows, which the model keeps (default: false)"},
		{Name: "spelling", value: setting.Choice(&o.Spelling, GoSpelling, CommandSpelling, CSpelling, KeywordSpelling, PythonSpelling),
			Help: "the language in which messages name an option"},
	}
}

func count(target *int, least, most int) setting.Value {
	return setting.Or(setting.Count(target, least, most), target, "auto", 0)
}

func positive(target *float64, most float64) setting.Value {
	return setting.Or(setting.Positive(target, most), target, "auto", 0)
}

// regularization reads 0 as none, since the field's own zero means auto.
func regularization(target *float64) setting.Value {
	v := setting.Or(positive(target, 1000), target, "none", Unregularized)
	parse := v.Parse
	v.Parse = func(text string) bool {
		if x, err := strconv.ParseFloat(text, 64); err == nil && x == 0 {
			text = "none"
		}
		return parse(text)
	}
	return v
}

// OptionTable lists the options that [Options.Set] takes.
func OptionTable() []Option {
	table := new(Options).table()
	for i := range table {
		table[i].Values = table[i].value.Placeholder
	}
	return table
}

func (o *Options) row(name string) (Option, bool) {
	table := o.table()
	if i := slices.IndexFunc(table, func(row Option) bool { return row.Name == name }); i >= 0 {
		return table[i], true
	}
	return Option{}, false
}

// Set gives an option a value, both written as for the command's flag: ("scale", "standard").
// Upper limits, and whether options go together, are checked by the call that uses them.
func (o *Options) Set(name, value string) error {
	row, found := o.row(name)
	if !found {
		return &OptionError{name, "is not an option"}
	}
	if !row.value.Parse(value) {
		return row.refuse(value)
	}
	return nil
}

func (row Option) refuse(value string) error {
	return &OptionError{row.Name, fmt.Sprintf("must be %s, not %q", row.value.Wanted, value)}
}

// Reads reports whether a fit of rows, by the method and affinity of o, reads the named option.
func (o Options) Reads(name string) bool {
	row, found := o.row(name)
	return found && row.isReadBy(o.route(denseRows).id)
}

func (row Option) isReadBy(id route) bool { return row.readBy == 0 || row.readBy&id != 0 }

// Check returns the fault that [Fit] would find in the options, whatever the rows.
func (o Options) Check() error {
	_, err := o.checked(denseRows)
	return err
}

// CheckGraph is [Options.Check] for [FitGraph].
func (o Options) CheckGraph() error {
	_, err := o.checked(givenGraph)
	return err
}

// input is what a fit is given. Sparse rows on shards are both.
type input uint8

const (
	denseRows  input = 0
	sparseRows input = 1 << iota
	onShards
	givenGraph
)

// route is a way from the input to its clusters, or a set of such ways.
type route uint16

const (
	viaLearned route = 1 << iota
	viaGaussian
	viaNeighbors
	viaNJW
	viaLSC
	viaPIC
	viaNystrom
	viaLDMGI
	viaGraph
	viaOtherMethods = viaNJW | viaLSC | viaPIC | viaNystrom | viaLDMGI
)

// routeChoice is the option that picks a route for rows, and what the route takes beside dense rows.
type routeChoice struct {
	id            route
	option, value string
	takes         input
}

var routes = []routeChoice{
	{viaNJW, "method", string(NJW), denseRows},
	{viaLSC, "method", string(LSC), denseRows},
	{viaPIC, "method", string(PIC), denseRows},
	{viaNystrom, "method", string(Nystrom), denseRows},
	{viaLDMGI, "method", string(LDMGI), denseRows},
	{viaGaussian, "affinity", string(Gaussian), onShards},
	{viaNeighbors, "affinity", string(NeighborGraph), sparseRows},
	{viaLearned, "affinity", string(Learned), sparseRows | onShards},
}

func (o Options) route(in input) routeChoice {
	if in == givenGraph {
		return routeChoice{id: viaGraph, takes: givenGraph}
	}
	chosen := map[string]string{"method": string(o.Method), "affinity": string(cmp.Or(o.Affinity, Learned))}
	if i := slices.IndexFunc(routes, func(r routeChoice) bool { return chosen[r.option] == r.value }); i >= 0 {
		return routes[i]
	}
	return routeChoice{}
}

// checked returns the options with their defaults filled in, or what is wrong with them for the input.
// Its result passes again, so a fit may call it anew once it knows its rows to be sparse.
func (o Options) checked(in input) (Options, error) {
	table := o.table()
	for _, row := range table {
		if !row.value.Check() {
			return o, row.refuse(row.value.Text())
		}
	}
	via := o.route(in)
	for _, row := range table {
		if text := row.value.Text(); text != "" && text != row.idle && !row.isReadBy(via.id) {
			return o, &OptionError{row.Name, o.whyUnread(row, via) + "; leave it out"}
		}
	}
	if o.Scale == TFIDF {
		in |= sparseRows
	}
	switch untaken := in &^ via.takes; {
	case untaken&onShards != 0:
		return o, &OptionError{via.option, "cannot be " + via.value + " on shards; leave it out"}
	case untaken != 0:
		return o, &OptionError{via.option, "cannot be " + via.value + " for sparse rows or " + o.spell("scale", "tfidf") + "; leave it out"}
	case o.LearnFrom != nil && in&(onShards|givenGraph) != 0:
		return o, &OptionError{"learn-from", "applies only to rows that are fitted in one place; leave it out"}
	case o.Scale == TFIDF && (o.LearnFrom != nil || o.Metric == Haversine || frame.HasCategories(o.ColumnKinds)):
		return o, &OptionError{"scale", "cannot be tfidf with categories, places or classes to learn from; leave it out"}
	case o.Affinity == NeighborGraph && via.id != viaNeighbors:
		return o, &OptionError{"affinity", "cannot be neighbors with " + o.spell(via.option, via.value)}
	case o.MaxK > 0 && o.MinK > o.MaxK:
		return o, &OptionError{"min-k", fmt.Sprintf("must be at most %s, which is %d, not %d", o.spell("max-k", ""), o.MaxK, o.MinK)}
	case o.Graph.Regularization > 0 && o.Graph.Cut == RatioCut:
		return o, &OptionError{"regularization", "does not apply to " + o.spell("cut", "ratio") + "; leave it out"}
	}
	return o, nil
}

// whyUnread names the route that was chosen or, where none was, those that read the option.
func (o Options) whyUnread(row Option, via routeChoice) string {
	switch via.id {
	case viaGraph:
		return "does not apply to a graph, which holds similarities and no coordinates"
	case viaLearned:
		var readers []string
		for _, r := range routes {
			if row.isReadBy(r.id) {
				readers = append(readers, o.spell(r.option, r.value))
			}
		}
		return "applies only to " + setting.List(readers, "or")
	}
	return "does not apply to " + o.spell(via.option, via.value)
}
