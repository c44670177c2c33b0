package command

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/rows"
)

func init() {
	register(command{
		name: "predict", rank: 20, arguments: "MODEL INPUT...", minArgs: 2, maxArgs: anyNumber,
		summary: "Label new rows with a saved model",
		details: `
MODEL comes from ascfast cluster --model, and holds the scaling and the columns' names. Columns are
matched by name. The rows that the model was fitted on get the labels of that fit. After a fit with
--missing mean, gaps are filled with that fit's means.`,
		examples: `
  ascfast cluster train.csv -k 5 --model shop.model -o train-labels.csv
  ascfast predict shop.model today.csv -o labels.csv
  ascfast predict shop.model shards/ --confidence -o labels.parquet
`,
		define: definePredict,
	})
}

type predictCall struct {
	out      rowOutputs
	read     dataio.Options
	runtime  ascfast.Runtime
	profile  string
	outliers bool
}

func definePredict(f *flagSet) action {
	c := &predictCall{}
	c.out.define(f)
	f.BoolVar(&c.outliers, "outliers", false, "give the label -1 to rows far from all that the model has seen, as a model fitted with this flag always does")
	columnFlags(f, &c.read)
	layoutFlags(f, &c.read)
	runtimeFlags(f, &c.runtime)
	profileFlag(f, &c.profile)
	return func(s *session, args []string) error {
		return s.profiled(c.profile, args, func() error { return c.run(s, args) })
	}
}

func (c *predictCall) run(s *session, args []string) error {
	if _, err := s.runtime(&c.runtime); err != nil {
		return err
	}
	if err := c.out.create(s, args); err != nil {
		return err
	}
	model, err := s.loadModel(args[0])
	if err == nil && c.outliers {
		model, err = model.WithOutliers()
	}
	if err != nil {
		return err
	}
	c.read.Columns, c.read.Kinds, c.read.Fills, c.read.Width = model.ColumnNames(), model.ColumnKinds(), model.ColumnFills(), model.Columns()
	data, err := s.open(args[1:], c.read, c.runtime.Threads)
	if err != nil {
		return err
	}
	if err := c.out.begin(data, []string{"cluster"}, c.runtime.Threads); err != nil {
		return err
	}
	if err := c.out.writeMap(s, model, kernel.Points{}, c.runtime); err != nil {
		return err
	}
	if err := c.out.stream(s, model, c.runtime); err != nil {
		return err
	}
	if err := c.summarize(s, model.K()); err != nil {
		return err
	}
	if warning := rows.RoundingWarning(features(data), data.Columns); warning != "" {
		data.Warnings = append(data.Warnings, warning)
	}
	s.remark(data.Notes, data.Warnings)
	return c.out.finish(s)
}

func (c *predictCall) summarize(s *session, k int) error {
	if s.quiet {
		return nil
	}
	sizes := make([]int, 1+k)
	err := c.out.eachLabelBlock(0, func(_ int, labels []int32) error {
		for _, label := range labels {
			sizes[label-ascfast.NoCluster]++
		}
		return nil
	})
	if err != nil {
		return err
	}
	scores, err := c.out.score(0)
	s.sayInput(c.out.data, false)
	s.say("Sizes of the model's %s: %s.", plural(k, "cluster"), listSizes(sizes[1:], sizes[0]))
	s.sayScores(scores)
	return err
}

func (s *session) loadModel(path string) (*ascfast.Model, error) {
	const wayOut = "give first the file that `ascfast cluster --model` wrote"
	name, input := "standard input", s.stdin
	if path != standardStream {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w; %s", path, errors.Unwrap(err), wayOut)
		}
		defer file.Close()
		name, input = path, file
	}
	model, err := ascfast.Load(bufio.NewReader(input))
	if errors.Is(err, syscall.EISDIR) {
		err = modelfile.ErrNotModel
	}
	if errors.Is(err, modelfile.ErrNotModel) {
		return nil, fmt.Errorf("%s: %w; %s", name, err, wayOut)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return model, nil
}
