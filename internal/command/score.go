package command

import (
	"fmt"
	"slices"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/metrics"
)

func init() {
	register(command{
		name: "score", rank: 50, arguments: "TRUTH LABELS", minArgs: 2, maxArgs: 2,
		summary: "Score labels against true classes by purity, NMI, ARI and accuracy",
		details: `
Rows are paired by id where both files have ids, and otherwise in order. Rows with an empty class,
or with the label -1, are left out.`,
		examples: `
  ascfast score iris.csv labels.csv --label-column species
  ascfast score truth.npy labels.npy --json
`,
		define: defineScore,
	})
}

type scoreCall struct {
	read          dataio.Options
	clusterColumn string
	json          bool
}

func defineScore(f *flagSet) action {
	c := &scoreCall{}
	f.section("Columns (by name, or by number from 1)")
	f.StringVar(&c.read.LabelColumn, "label-column", "", "the `NAME` of the classes in TRUTH (default: cluster, class, label or else the last)")
	f.StringVar(&c.clusterColumn, "cluster-column", "", "the `NAME` of the labels in LABELS (the same default)")
	f.StringVar(&c.read.IDColumn, "id-column", "", "the `NAME` of the ids in TRUTH; none pairs the rows in order")
	layoutFlags(f, &c.read)
	f.section("Output")
	f.BoolVar(&c.json, "json", false, "write JSON, with every digit")
	return c.run
}

func (c *scoreCall) run(s *session, args []string) error {
	truth, err := dataio.ReadLabels(s.ctx, args[0], s.readOptions(c.read, 0))
	if err != nil {
		return err
	}
	labels, err := dataio.ReadLabels(s.ctx, args[1], s.readOptions(dataio.Options{LabelColumn: c.clusterColumn}, 0))
	if err != nil {
		return err
	}
	s.warnOfGuess(truth, "TRUTH", "--label-column")
	s.warnOfGuess(labels, "LABELS", "--cluster-column")
	classes, err := classesInOrderOf(labels, truth)
	if err != nil {
		return fmt.Errorf("%s and %s %w", args[0], args[1], err)
	}
	if dropped := int32(slices.Index(labels.Names, "-1")); dropped >= 0 {
		for i, label := range labels.Values {
			if label == dropped {
				labels.Values[i] = -1
			}
		}
	}
	var tally tally
	tally.add(classes, labels.Values)
	scores := tally.scores()
	if scores == nil {
		return fmt.Errorf("no row has both a class in %s and a label in %s; name the columns with --label-column and --cluster-column", args[0], args[1])
	}
	if all := max(len(truth.Values), len(labels.Values)); tally.rows < all {
		s.remark([]string{fmt.Sprintf("scored %s of %s; the others lack a class or a label", thousands(tally.rows), plural(all, "row"))}, nil)
	}
	if c.json {
		return writeJSON(stdoutWriter{s}, scores)
	}
	_, err = fmt.Fprintf(stdoutWriter{s}, "purity    %.6f\nnmi       %.6f\nari       %.6f\naccuracy  %.6f\n", scores.Purity, scores.NMI, scores.ARI, scores.Accuracy)
	return err
}

func (s *session) warnOfGuess(file *dataio.Labeling, argument, flag string) {
	if file.Guessed != "" {
		s.remark(nil, []string{fmt.Sprintf("%s has several columns, and the last (%s) was scored; choose one with %s", argument, file.Guessed, flag)})
	}
}

// classesInOrderOf returns the true class of each labelled row, or -1 where it has none.
// Its error continues the names of the two files.
func classesInOrderOf(labels, truth *dataio.Labeling) ([]int32, error) {
	if labels.IDs == nil || truth.IDs == nil || slices.Equal(labels.IDs, truth.IDs) {
		if len(truth.Values) != len(labels.Values) {
			return nil, fmt.Errorf("have %s and %s rows; score labels against the file that they were made from",
				thousands(len(truth.Values)), thousands(len(labels.Values)))
		}
		return truth.Values, nil
	}
	const wayOut = "mend the ids, or pair the rows in order with --id-column none"
	byID := make(map[string]int32, len(truth.IDs))
	for i, id := range truth.IDs {
		if class, seen := byID[id]; seen && class != truth.Values[i] {
			return nil, fmt.Errorf("cannot be paired, since the id %q has two classes; %s", id, wayOut)
		}
		byID[id] = truth.Values[i]
	}
	classes, matched, unknown := make([]int32, len(labels.IDs)), map[string]bool{}, -1
	for i, id := range labels.IDs {
		if class, ok := byID[id]; ok {
			classes[i], matched[id] = class, true
		} else {
			classes[i], unknown = -1, i
		}
	}
	// One file may cover a part of the other. Ids that only overlap are numbered differently.
	if unknown >= 0 && len(matched) < len(byID) {
		return nil, fmt.Errorf("each have ids that the other lacks, such as %q in the second; %s", labels.IDs[unknown], wayOut)
	}
	return classes, nil
}

// tally scores the rows that have both a class and a label.
type tally struct {
	table metrics.Table
	rows  int
}

// add counts a block of rows, where a negative value means none. It overwrites both slices.
func (t *tally) add(classes, labels []int32) {
	kept := 0
	for i, class := range classes {
		if class >= 0 && labels[i] >= 0 {
			classes[kept], labels[kept] = class, labels[i]
			kept++
		}
	}
	// Add fails only on slices of different lengths.
	_ = t.table.Add(classes[:kept], labels[:kept])
	t.rows += kept
}

// scores returns nil if no row was counted.
func (t *tally) scores() *metrics.Scores {
	if t.rows == 0 {
		return nil
	}
	scores := t.table.Scores()
	return &scores
}
