package main

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
)

// runtimeFlags declares the flags that say how the work runs. Pass the result through [session.runtime].
func runtimeFlags(f *flagSet, rt *ascfast.Runtime) {
	f.section("Running")
	f.Var(count(&rt.Threads, 0, parallel.MaxThreads), "threads", "threads to use; results do not depend on it (default: all usable cores)")
	f.Var(choice(&rt.Backend, ascfast.AutoBackend, ascfast.OpenBLAS, ascfast.PureGo), "backend", "the dense linear algebra (default: OpenBLAS if it is built in)")
	f.Var(switched(&rt.NoSIMD, "auto", "none"), "simd", "none runs the Go twins of the assembly kernels")
}

// switched takes one of two words, for false and for true.
func switched(target *bool, off, on string) parser {
	var word string
	words := choice(&word, off, on)
	return parser{words.placeholder, func(text string) error {
		err := words.Set(text)
		*target = word == on
		return err
	}}
}

// runtime checks the flags of [runtimeFlags] before any work, and attaches the progress bar.
func (s *session) runtime(rt *ascfast.Runtime) (ascfast.Info, error) {
	if rt.Threads > 0 && rt.Threads < runtime.GOMAXPROCS(0) {
		// The garbage collector, too, keeps to the cores that the user allowed.
		runtime.GOMAXPROCS(rt.Threads)
	}
	if s.progress != nil {
		rt.Progress = func(p ascfast.Progress) { s.progress.set(p.Stage, int64(p.Done), int64(p.Total)) }
	}
	return ascfast.Describe(*rt)
}

// distanceFlags declares the flags that say how far apart two rows are.
func distanceFlags(f *flagSet, o *ascfast.Options) {
	f.section("Distances")
	f.Var(choice(&o.Metric, ascfast.Euclidean, ascfast.Cosine), "metric", "cosine suits embeddings and text (default: euclidean)")
	f.Var(choice(&o.Scale, ascfast.Unscaled, ascfast.Standard, ascfast.MinMax, ascfast.TFIDF), "scale", "rescale the columns: standard suits mixed units, tfidf word counts (default: none)")
}

// methodFlags declares the choice of method and its settings. [checkMethodFlags] goes with it.
func methodFlags(f *flagSet, o *ascfast.Options) {
	f.section("Method")
	f.Var(choice(&o.Method, ascfast.ASC, ascfast.NJW, ascfast.LSC, ascfast.PIC, ascfast.Nystrom), "method", "anchor-based, exact Ng-Jordan-Weiss, landmark-based, power iteration or Nyström (default: asc)")
	f.Var(choice(&o.Affinity, ascfast.Learned, ascfast.Gaussian, ascfast.NeighborGraph), "affinity", "for asc: learned from the rows, the paper's Gaussian, or the exact neighbour graph of all rows (default: learned)")
	f.Var(positive(&o.Sigma), "sigma", "the width of the Gaussian exp(-d²/2σ²), in the units left after --scale (default: auto)")
	f.Var(count(&o.Anchors, 1, ascfast.MaxAnchors), "anchors", "the number of anchors or landmarks (default: from the data)")
	f.Var(count(&o.Neighbors, 1, ascfast.MaxNeighbors), "neighbors", "the anchors that describe a row (default: 3), or its neighbours in the exact graph (default: 10)")
	f.Var(switched(&o.RandomLandmarks, "kmeans", "random"), "landmarks", "how lsc picks its landmarks (default: kmeans)")
	f.Var(choice(&o.Eigen, ascfast.AutoEigen, ascfast.Dsyevr, ascfast.Iterative), "eigen", "the eigensolver (default: auto)")
	f.Var(count(&o.Restarts, 1, 10_000), "restarts", "the number of k-means runs (default: from 1 to 10, by their cost)")
	f.Var(seed(&o.Seed), "seed", "one seed always gives the same result (default: 0)")
}

// checkMethodFlags refuses the settings that the chosen method would not read.
func checkMethodFlags(f *flagSet, o ascfast.Options) error {
	method := cmp.Or(o.Method, ascfast.ASC)
	among := func(methods ...ascfast.Method) bool { return slices.Contains(methods, method) }
	notWith := "does not apply to --method " + string(method)
	return cmp.Or(
		f.refuse(method != ascfast.ASC && o.Affinity != ascfast.Gaussian, string(o.Affinity)+" "+notWith, "affinity"),
		f.refuse(method == ascfast.ASC && o.Affinity != ascfast.Gaussian, "applies only to --affinity gaussian and to methods other than asc", "sigma"),
		f.refuse(method != ascfast.LSC, "applies only to --method lsc", "landmarks"),
		f.refuse(o.Affinity == ascfast.NeighborGraph, "does not apply to --affinity neighbors, which uses every row", "anchors"),
		f.refuse(among(ascfast.NJW, ascfast.PIC), notWith+", which uses every row", "anchors", "neighbors"),
		f.refuse(among(ascfast.Nystrom), notWith, "neighbors"),
		f.refuse(among(ascfast.PIC), notWith, "eigen"),
	)
}

// graphFlags declares how a graph is cut. [checkGraphFlags] goes with it.
func graphFlags(f *flagSet, o *ascfast.GraphOptions) {
	f.section("Graphs (with --graph or --affinity neighbors)")
	f.Var(choice(&o.Cut, ascfast.NormalizedCut, ascfast.RatioCut), "cut", "balance the clusters by their edges or by their nodes (default: normalized)")
	f.Var(choice(&o.Assign, ascfast.KMeans, ascfast.PivotedQR, ascfast.Discretize), "assign", "how eigenvectors become labels (default: kmeans)")
	f.Var(count(&o.Dimensions, 1, ascfast.MaxClusters), "dimensions", "the eigenvectors that labels are read from (default: from k)")
	f.Var(positive(&o.Tolerance), "tolerance", "the eigensolver's tolerance (default: auto)")
	f.Var(regularization(&o.Regularization), "regularization", "what is added to each degree, as a share of the mean degree (default: auto)")
}

func regularization(target *float64) parser {
	return parser{"X|auto|none", func(text string) error {
		if v, err := strconv.ParseFloat(text, 64); text == "none" || (err == nil && v == 0) {
			*target = ascfast.Unregularized
		} else if positive(target).Set(text) != nil {
			return mustBe("a positive number, auto or none")
		}
		return nil
	}}
}

// checkGraphFlags refuses the flags for graphs on rows, and those for rows on a graph.
func checkGraphFlags(f *flagSet, o ascfast.Options, graph bool) error {
	return cmp.Or(
		f.refuse(graph, "does not apply to --graph, whose input holds similarities and no coordinates",
			"method", "affinity", "sigma", "anchors", "neighbors", "landmarks", "metric", "scale", "weight-column", "missing"),
		f.refuse(!graph && o.Affinity != ascfast.NeighborGraph, "applies only to --graph and --affinity neighbors",
			"cut", "assign", "dimensions", "tolerance", "regularization"),
		f.refuse(cmp.Or(o.Graph.Assign, ascfast.KMeans) != ascfast.KMeans, "applies only to --assign kmeans", "restarts"),
	)
}
