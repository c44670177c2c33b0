package compare

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/parallel"
)

// Error is a fault of one data set that ended the comparison.
type Error struct {
	// Data is its place in the list.
	Data int
	Err  error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Run carries out the plan. A method that refuses a data set leaves a gap and
// its reason, unless every method refuses every set.
func Run(ctx context.Context, sets []Data, plan Plan) (*Report, error) {
	if plan.Clock == nil {
		start := time.Now()
		plan.Clock = func() time.Duration { return time.Since(start) }
	}
	report := &Report{Runs: plan.Runs, Seed: plan.Options.Seed, swept: plan.swept()}
	for i, data := range sets {
		for _, method := range plan.Methods {
			cells, err := (&runner{Plan: plan, ctx: ctx, label: data.Name + " " + string(method)}).run(data, method)
			if err != nil {
				return nil, &Error{i, err}
			}
			report.Cells = append(report.Cells, cells...)
		}
	}
	if !slices.ContainsFunc(report.Cells, Cell.ran) {
		return nil, &Error{0, report.Cells[0].refusal}
	}
	report.variants = len(report.Cells) / len(sets)
	report.rank()
	return report, nil
}

// runner runs one method on one data set.
type runner struct {
	Plan
	ctx         context.Context
	label       string
	done, total int
}

func (r *runner) advance(fits int) {
	if r.done += fits; r.Progress != nil {
		r.Progress(r.label, r.done, r.total)
	}
}

func (r *runner) run(data Data, method Method) ([]Cell, error) {
	variants := r.variants(method)
	candidates := variants[:1]
	if r.Tuning.Runs > 0 {
		candidates = r.widths(variants[0])
	}
	tuned := len(candidates) > 1
	r.total = len(variants)*r.Runs + r.Tuning.fits(len(candidates))
	r.advance(0)
	chosen, err := r.tune(data, candidates)
	if err != nil {
		return nil, err
	}
	cells := make([]Cell, len(variants))
	for i, v := range variants {
		if r.Tuning.Runs > 0 {
			v.scale, v.sigma = chosen.scale, chosen.sigma
		}
		cells[i] = Cell{Data: data.Name, Method: v.name(r.swept()), UsedLabels: tuned, variant: v}
		if err := r.measure(&cells[i], data); refused(err) {
			cells[i].refusal, cells[i].Refusal = err, err.Error()
			if option, ok := errors.AsType[*ascfast.OptionError](err); ok {
				cells[i].Refusal = option.Spelled(r.Options.Spelling)
			}
		} else if err != nil {
			return nil, err
		}
	}
	return cells, nil
}

// refused tells a method's refusal of its input from a fault of the data or the run.
func refused(err error) bool {
	_, option := errors.AsType[*ascfast.OptionError](err)
	return option || errors.Is(err, ascfast.ErrTooLarge)
}

func (r *runner) fit(data Data, v variant, seed uint64) (*ascfast.Result, error) {
	defer r.advance(1)
	options := v.options(r.Options, len(data.Classes), data.K)
	options.Seed, options.ColumnNames, options.ColumnKinds = seed, data.Columns, data.Kinds
	return ascfast.Fit(r.ctx, data.Source, data.K, options)
}

// measure fills in a cell from one run for each seed.
func (r *runner) measure(cell *Cell, data Data) error {
	values := map[Measure][]float64{}
	var sigmas []float64
	for run := range r.Runs {
		// The last run's garbage, which can be gigabytes, must cost this one neither time nor room.
		runtime.GC()
		began := r.Clock()
		result, err := r.fit(data, cell.variant, r.Options.Seed+uint64(run))
		if err != nil {
			return err
		}
		seconds := (r.Clock() - began).Seconds()
		index, err := metrics.DaviesBouldin(parallel.New(r.ctx, r.Options.Threads), data.Source, result.Labels)
		if errors.Is(err, metrics.ErrOneCluster) {
			index = math.NaN()
		} else if err != nil {
			return err
		}
		var table metrics.Table
		if err := table.Add(scored(data.Classes, result.Labels)); err != nil {
			return err
		}
		s := table.Scores()
		for measure, value := range map[Measure]float64{Purity: s.Purity, DaviesBouldin: index, NMI: s.NMI, ARI: s.ARI, Accuracy: s.Accuracy, Seconds: seconds} {
			values[measure] = append(values[measure], value)
		}
		for _, warning := range result.Warnings {
			if run == 0 || cell.Warnings == nil {
				cell.Warnings = append(cell.Warnings, fmt.Sprintf("with seed %d, %s", result.Settings.Seed, warning))
			}
		}
		sigmas = append(sigmas, result.Settings.Sigma)
		cell.Scale, cell.Anchors, cell.Neighbors = result.Settings.Scale, result.Settings.Anchors, result.Settings.Neighbors
	}
	slices.Sort(sigmas)
	cell.Sigma, cell.Scores = sigmas[len(sigmas)/2], summarize(values)
	return nil
}

// scored returns the classes and labels of the rows that have a class.
func scored(classes, labels []int32) (truth, found []int32) {
	if slices.Min(classes) >= 0 {
		return classes, labels
	}
	for i, class := range classes {
		if class >= 0 {
			truth, found = append(truth, class), append(found, labels[i])
		}
	}
	return truth, found
}
