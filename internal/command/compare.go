package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/internal/lab/compare"
	"github.com/ascfast/ascfast/internal/setting"
)

func init() {
	register(command{
		name: "compare", rank: 40, arguments: "INPUT... --label-column NAME", minArgs: 1, maxArgs: anyNumber,
		summary: "Run several methods on labelled data, and test whether they differ",
		details: `
Each INPUT, and each file of a folder, is a data set of its own. Every method runs on it once for
each seed, and is scored by purity, Davies-Bouldin, NMI, ARI, accuracy and time. The methods are
then ranked, with Friedman's and Wilcoxon's tests. A setting that is given several values is swept.`,
		examples: `
  ascfast compare iris.csv wine.csv --label-column class --scale standard --plot methods.png
  ascfast compare wine.csv --label-column class --methods asc,lsc --anchors 10%,30%,50% -o m.csv
  ascfast compare data/ --label-column class --methods njw,asc-gaussian --tune --runs 20 --json
`,
		define: defineCompare,
	})
}

const (
	maxRuns = 10_000
	// maxVariants bounds the methods times their settings, whose pairs are all tested.
	maxVariants = 500
)

type compareCall struct {
	flags    *flagSet
	plan     compare.Plan
	ks       []int
	read     dataio.Options
	measures []compare.Measure

	tune, cpuClock, csv, json bool
	outPath, plotPath         string
}

func defineCompare(f *flagSet) action {
	c := &compareCall{flags: f, outPath: standardStream, plan: compare.Plan{Runs: 5, Tuning: compare.Tuning{Runs: 5}}}
	p := &c.plan
	f.section("What to run")
	f.Var(listOf(&p.Methods, among(compare.Methods()...)), "methods", "any `A,B` of asc, asc-gaussian (the paper's Algorithm 1), njw, lsc, lsc-random, pic, nystrom and ldmgi (default: all but lsc-random)")
	f.Var(count(&p.Runs, 1, maxRuns), "runs", "the seeds to run (default: 5)")
	optionFlag(f, &p.Options, "seed", "the first seed (default: 0)")
	f.VarP(clusterCounts(&c.ks), "clusters", "k", "how many clusters (default: as many as there are classes)")
	optionFlag(f, &p.Options, "metric", "the distance between rows (default: euclidean)")
	f.section("Settings (several values are a sweep; a method skips those that it does not have)")
	f.Var(optionList(&p.Scales, "scale", func(o ascfast.Options) ascfast.Scale { return o.Scale }), "scale", "any `A,B` of none, auto, balanced, standard, minmax and tfidf (default: none)")
	f.Var(sigmas(&p.Sigmas), "sigma", "the Gaussian's widths `X,Y`, of which one may be auto; paper is the paper's grid from 0.5 to 10 (default: auto, or paper with --tune)")
	f.Var(listOf(&p.Anchors, amount), "anchors", "the numbers `M,N` of anchors or landmarks, or shares of the rows such as 10% (default: from the data)")
	f.Var(listOf(&p.Neighbors, func(s *int) parser { return count(s, 1, ascfast.MaxNeighbors) }), "neighbors", "the numbers `S,T` of anchors that describe a row (default: 3)")
	f.section("Tuning (uses the labels; such results are marked)")
	f.BoolVar(&c.tune, "tune", false, "choose among the values of --sigma and --scale by 10-fold cross-validation of purity")
	f.Var(count(&p.Tuning.Runs, 1, maxRuns), "tune-runs", "the seeds that candidates are tried with; the worse half drops out after each (default: 5)")
	f.Var(count(&p.Tuning.Rows, 100, math.MaxInt32), "tune-rows", "try the candidates on at most so many rows (default: all)")
	f.section("Output")
	f.StringVarP(&c.outPath, "output", "o", c.outPath, "write to `FILE`, which is CSV or JSON if it ends in .csv or .json (default: a table on standard output)")
	f.BoolVar(&c.csv, "csv", false, "write CSV, with one figure on each line")
	f.BoolVar(&c.json, "json", false, "write JSON, with the figures of every run")
	f.StringVar(&c.plotPath, "plot", "", "draw the results in a .png or .svg `FILE`")
	f.Var(listOf(&c.measures, among(compare.Measures()...)), "measures", "what --plot draws: any `A,B` of purity, davies_bouldin, nmi, ari, accuracy and seconds (default: purity,seconds)")
	f.Var(parserOf(setting.Switch(&c.cpuClock, "wall", "cpu")), "clock", "cpu adds up the threads' time, which other programs disturb less (default: wall)")
	columnFlags(f, &c.read)
	layoutFlags(f, &c.read)
	runtimeFlags(f, &p.Options.Runtime)
	return func(s *session, inputs []string) error {
		if err := c.check(); err != nil {
			return err
		}
		return c.run(s, inputs)
	}
}

// check refuses flags that do not go together, and fills in the defaults that depend on others.
func (c *compareCall) check() error {
	f, p := c.flags, &c.plan
	if p.Methods == nil {
		p.Methods = slices.DeleteFunc(compare.Methods(), func(m compare.Method) bool { return m == compare.RandomLSC })
	}
	if c.measures == nil {
		c.measures = []compare.Measure{compare.Purity, compare.Seconds}
	}
	if !c.tune {
		p.Tuning = compare.Tuning{}
	} else if p.Sigmas == nil {
		p.Sigmas = compare.PaperSigmas()
	}
	unread := func(s compare.Setting) bool {
		return !slices.ContainsFunc(p.Methods, func(m compare.Method) bool { return m.Reads(s) })
	}
	const toNone = "applies to none of --methods"
	extension := strings.ToLower(filepath.Ext(c.outPath))
	c.csv, c.json = c.csv || extension == ".csv", c.json || extension == ".json"
	switch {
	case len(c.ks) > 1:
		return usagef("-k takes one value in a comparison; run one for each k")
	case slices.Contains([]string{".tsv", ".npy", ".parquet", ".xlsx", ".png", ".svg"}, extension):
		return usagef("-o writes a table to read, .csv or .json, not %s; choose another name, and use --plot for a picture", extension)
	case p.Variants() > maxVariants:
		return usagef("the methods and settings make %s combinations, and at most %d can be compared; give fewer values", thousands(p.Variants()), maxVariants)
	case slices.ContainsFunc(p.Anchors, func(a compare.Amount) bool { return (a.Count > 0) != (p.Anchors[0].Count > 0) }):
		return usagef("--anchors mixes numbers and shares; give only one kind")
	case c.cpuClock && cpuTime() < 0:
		return usagef("--clock cpu is not available on this system; leave it out")
	case c.cpuClock:
		p.Clock = cpuTime
	}
	return cmp.Or(
		f.refuse(unread(compare.Sigma), toNone, "sigma"),
		f.refuse(unread(compare.Anchors), toNone, "anchors"),
		f.refuse(unread(compare.Neighbors), toNone, "neighbors"),
		f.refuse(len(p.Scales) < 2 && (len(p.Sigmas) < 2 || unread(compare.Sigma)), "has only one sigma and one scaling to choose from", "tune"),
		f.refuse(!c.tune, "applies only to --tune", "tune-runs", "tune-rows"),
		f.refuse(c.plotPath == "", "applies only to --plot", "measures"),
		f.refuse(c.csv && c.json, "conflicts with the other format that was asked for", "csv", "json"),
	)
}

func (c *compareCall) run(s *session, inputs []string) error {
	if _, err := s.runtime(&c.plan.Options.Runtime); err != nil {
		return err
	}
	out, err := s.create("-o", c.outPath, inputs)
	if err != nil {
		return err
	}
	picture, err := s.createPicture("--plot", c.plotPath, inputs)
	if err != nil {
		return err
	}
	files, sets, err := c.openAll(s, inputs)
	if err != nil {
		return err
	}
	c.plan.Options.Progress = nil
	c.plan.Progress = func(label string, done, total int) { s.progress.set(ascfast.Stage(label), int64(done), int64(total)) }
	report, err := compare.Run(s.ctx, sets, c.plan)
	if fault, ok := errors.AsType[*compare.Error](err); ok {
		return files[fault.Data].Locate(fault.Err)
	}
	if picture != nil {
		if err := picture.draw(report.Figure(c.measures)); err != nil {
			return err
		}
	}
	compared := plural(len(c.plan.Methods), "method")
	if forms := c.plan.Variants(); forms > len(c.plan.Methods) {
		compared = fmt.Sprintf("%d forms of %s", forms, compared)
	}
	s.say("Compared %s on %s in %s", compared, plural(len(sets), "data set"), seconds(time.Since(s.started)))
	s.remark(nil, compareWarnings(report))
	return c.write(out, report)
}

func (c *compareCall) write(out io.Writer, report *compare.Report) error {
	switch {
	case c.csv:
		return report.WriteCSV(out)
	case c.json:
		return writeJSON(out, report)
	}
	return report.WriteText(out)
}

// compareWarnings gives each refusal and warning once for a data set, under the first method that had it.
func compareWarnings(report *compare.Report) (warnings []string) {
	seen := map[[2]string]bool{}
	for _, cell := range report.Cells {
		if cell.Refusal != "" {
			warnings = append(warnings, fmt.Sprintf("%s did not run on %s: %s", cell.Method, cell.Data, cell.Refusal))
		}
		for _, warning := range cell.Warnings {
			if key := [2]string{cell.Data, warning}; !seen[key] {
				seen[key], warnings = true, append(warnings, fmt.Sprintf("%s on %s: %s", cell.Method, cell.Data, warning))
			}
		}
	}
	return warnings
}
