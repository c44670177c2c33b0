package command

import (
	"cmp"
	"time"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/explore"
)

func init() {
	register(command{
		name: "cluster", rank: 10, arguments: "INPUT... [-k N]", minArgs: 1, maxArgs: anyNumber,
		summary: "Label every row of a table, or every node of a graph",
		details: `
INPUT is a table (CSV, TSV, Excel, ARFF, Parquet, Arrow), an array (.npy, .fvecs, word vectors), a sparse
matrix (LIBSVM, Matrix Market, SciPy .npz) or a graph, plain or compressed. Several files, or a folder
of them, are one data set; - is standard input. Labels count from 0 and come in input order.`,
		examples: `
  ascfast cluster points.csv -o labels.csv --plot clusters.png
  ascfast cluster wine.csv -k 3 --label-column class --report report.json
  ascfast cluster embeddings.npy -k 10,20,50 --metric cosine -o labels.parquet
  ascfast cluster words.svm -k 20 --model topics.model
  ascfast cluster edges.txt --graph -k 12
`,
		define: defineCluster,
	})
}

type clusterCall struct {
	flags *flagSet
	ks    []int
	// graph says that the input is pairs: similarities, or with distances their opposite.
	graph, distances bool
	read             dataio.Options
	options          ascfast.Options
	learnFrom        string
	namesPath        string
	names            []string

	out                                      rowOutputs
	reportPath, modelPath, plotPath, profile string
	report, model                            *dataio.File
	plot                                     *dataio.File
	plotFormat                               explore.Format
}

func defineCluster(f *flagSet) action {
	c := &clusterCall{flags: f, ks: []int{ascfast.AutoK}}
	f.section("Clusters")
	f.VarP(clusterCounts(&c.ks), "clusters", "k", "how many; several such as 3,5,8 or 2-10 share one fit and get a column each (default: auto)")
	optionFlags(f, "Clusters", c.options.Set)
	f.BoolVar(&c.graph, "graph", false, "INPUT holds pairwise similarities: an edge list, a square matrix, GML, GraphML, Pajek or METIS")
	f.BoolVar(&c.distances, "distances", false, "INPUT holds pairwise distances, as a list of pairs or a square matrix")
	f.BoolVar(&c.read.Bipartite, "bipartite", false, "the two columns of an edge list name different nodes, such as users and items")
	c.out.define(f)
	f.StringVar(&c.reportPath, "report", "", "write sizes, eigenvalues, settings, times and scores as JSON to `FILE`")
	f.StringVar(&c.modelPath, "model", "", "save the model to `FILE`, for ascfast predict")
	f.StringVar(&c.plotPath, "plot", "", "draw the clusters and their levels in a .png or .svg `FILE`, or write an .html page to explore them")
	columnFlags(f, &c.read)
	f.StringVar(&c.namesPath, "column-names", "", "a `FILE` with one name a line, such as a vocabulary, to describe the clusters in")
	f.StringVar(&c.read.WeightColumn, "weight-column", "", "the `NAME` of the weights: how many rows each row counts as, or the edges' values")
	f.StringVar(&c.learnFrom, "learn-from", "", "the `NAME` of a column that gives some rows a class; the features are weighed by how well they tell those apart")
	for _, group := range []string{"Distances", "Method", "Cut"} {
		optionFlags(f, group, c.options.Set)
	}
	layoutFlags(f, &c.read)
	runtimeFlags(f, &c.options.Runtime)
	profileFlag(f, &c.profile)
	return func(s *session, inputs []string) error {
		if err := c.check(); err != nil {
			return err
		}
		return s.profiled(c.profile, inputs, func() error { return c.run(s, inputs) })
	}
}

// check refuses flags that do not go together.
func (c *clusterCall) check() error {
	c.options.Levels = c.out.levelsPath != ""
	f, o := c.flags, c.options
	check := o.Check
	if c.distances {
		if c.graph {
			return usagef("--graph takes larger values as closer, and --distances smaller ones; give one of them")
		}
		c.graph, o.Neighbors = true, 0
	}
	if c.graph {
		check = o.CheckGraph
	}
	return cmp.Or(
		check(),
		f.refuse(c.graph, "does not apply to --graph and --distances, whose input holds pairs and no coordinates", "missing", "learn-from", "column-names"),
		f.refuse(cmp.Or(o.Graph.Assign, ascfast.KMeans) != ascfast.KMeans, "applies only to --assign kmeans", "restarts"),
		f.refuse(c.ks[0] != ascfast.AutoK, "applies only to -k auto", "min-k", "max-k"),
		f.refuse(len(c.ks) > 1, "applies only to a single k", "model", "embedding", "confidence", "levels"),
		f.refuse(c.graph || !o.Reads("anchors"), "needs anchors, which --graph, --distances, --affinity neighbors, njw, pic and ldmgi do not have", "model", "confidence"),
	)
}

func (c *clusterCall) run(s *session, inputs []string) error {
	if _, err := s.runtime(&c.options.Runtime); err != nil {
		return err
	}
	if err := c.createOutputs(s, inputs); err != nil {
		return err
	}
	opened := time.Now()
	data, err := c.open(s, inputs)
	if err != nil {
		return err
	}
	if c.names, err = c.readNames(s, data); err != nil {
		return err
	}
	c.askForMap(data)
	reading := time.Since(opened)
	if err := c.out.begin(data, c.labelColumns(), c.options.Threads); err != nil {
		return err
	}
	results, err := c.fit(s, data)
	if err != nil {
		return data.Locate(err)
	}
	reports := make([]report, len(results))
	for i, result := range results {
		if reports[i] = newReport(result, data, reading); c.scored() {
			if reports[i].Metrics, err = c.out.score(i); err != nil {
				return err
			}
		}
	}
	return c.write(s, reports, inputs[0])
}

func (c *clusterCall) createOutputs(s *session, inputs []string) (err error) {
	if c.namesPath != "" {
		inputs = append([]string{c.namesPath}, inputs...)
	}
	if err = c.out.create(s, inputs); err != nil {
		return err
	}
	if c.report, err = s.create("--report", c.reportPath, inputs); err != nil {
		return err
	}
	if c.model, err = s.create("--model", c.modelPath, inputs); err != nil {
		return err
	}
	return c.createPlot(s, inputs)
}

func (c *clusterCall) open(s *session, inputs []string) (*dataio.Dataset, error) {
	if c.distances {
		return dataio.OpenDistances(s.ctx, inputs, s.readOptions(c.read, c.options.Threads))
	}
	if c.graph {
		return dataio.OpenGraph(s.ctx, inputs, s.readOptions(c.read, c.options.Threads))
	}
	if c.learnFrom != "" {
		return c.openToLearn(s, inputs)
	}
	return s.open(inputs, c.read, c.options.Threads)
}

func (c *clusterCall) labelColumns() []string {
	if len(c.ks) == 1 {
		return []string{"cluster"}
	}
	columns := make([]string, len(c.ks))
	for i, k := range c.ks {
		columns[i] = clusterColumn(k)
	}
	return columns
}

// fit returns a result for each k, and leaves the labels in c.out.
func (c *clusterCall) fit(s *session, data *dataio.Dataset) (results []*ascfast.Result, err error) {
	stores := make([]ascfast.LabelStore, len(c.ks))
	for i := range stores {
		stores[i] = c.out.labels.Store(i)
	}
	switch {
	case c.distances:
		results, err = fitDistances(s.ctx, data, c.ks, c.options)
	case data.Graph != nil:
		results, err = ascfast.FitGraphMany(s.ctx, data.Graph, c.ks, c.options)
	case c.graph:
		results, err = ascfast.FitSimilaritiesMany(s.ctx, data.Source, c.ks, c.options)
	default:
		c.options.ColumnNames, c.options.ColumnKinds, c.options.ColumnFills = data.Columns, data.Kinds, data.Fills
		return ascfast.FitMany(s.ctx, features(data), c.ks, c.options, stores...)
	}
	for i := 0; i < len(results) && err == nil; i++ {
		err = stores[i].Put(0, results[i].Labels)
	}
	return results, err
}

// write fills every output but the profile.
func (c *clusterCall) write(s *session, reports []report, input string) error {
	if err := c.writeFromModel(s, reports[0].Result); err != nil {
		return err
	}
	if err := c.out.writeMap(s, reports[0].Model, reports[0].Map, c.options.Runtime); err != nil {
		return err
	}
	if err := c.describe(s, reports); err != nil {
		return err
	}
	if err := c.draw(s, reports, input); err != nil {
		return err
	}
	if err := c.nameTypical(reports); err != nil {
		return err
	}
	if err := c.out.finish(s); err != nil {
		return err
	}
	elapsed := time.Since(s.started)
	s.sayInput(c.out.data, c.graph)
	s.sayClusters(reports, c.options, elapsed)
	if c.report == nil {
		return nil
	}
	return writeReports(c.report, reports, elapsed)
}

// writeFromModel writes the outputs that only a single k can have.
func (c *clusterCall) writeFromModel(s *session, result *ascfast.Result) error {
	if c.model != nil {
		if err := result.Model.Save(c.model); err != nil {
			return err
		}
	}
	switch {
	case !c.out.needsPass():
		return nil
	case result.Model == nil:
		return cmp.Or(c.out.writeEmbedding(result.Embedding), c.out.writeLevels(s, result.Levels))
	}
	return c.out.stream(s, result.Model, c.options.Runtime)
}
