package compare

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

const (
	mark      = "*"
	markMeans = mark + " used the labels to choose sigma or scaling"
	noValue   = "-"
	// maxPaired is the most methods whose pairs a table lists.
	maxPaired = 8
)

func marked(name string, usedLabels bool) string {
	if usedLabels {
		return name + mark
	}
	return name
}

func (m Measure) title() string {
	switch m {
	case DaviesBouldin:
		return "Davies-Bouldin"
	case NMI, ARI:
		return strings.ToUpper(string(m))
	}
	return string(m)
}

// decimals returns how many decimals show a value: 3, or for a short time enough for two digits.
func (m Measure) decimals(value float64) int {
	if m == Seconds && value > 0 {
		return min(max(3, 1-int(math.Floor(math.Log10(value)))), 6)
	}
	return 3
}

// table is aligned text with a column for each measure.
type table struct{ *tabwriter.Writer }

func (t table) row(first string, cell func(Measure) string, rest ...string) {
	cells := []string{first}
	for _, measure := range Measures() {
		cells = append(cells, cell(measure))
	}
	fmt.Fprintln(t, strings.TrimRight(strings.Join(append(cells, rest...), "\t"), "\t"))
}

// WriteText writes the report as tables to be read.
func (r *Report) WriteText(w io.Writer) error {
	text := bufio.NewWriter(w)
	t := table{tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)}
	if r.Runs == 1 {
		fmt.Fprintln(t, "One run")
	} else {
		fmt.Fprintf(t, "Mean ± standard deviation of %d runs\n", r.Runs)
	}
	for _, cells := range r.sets() {
		fmt.Fprintln(t)
		t.row(cells[0].Data, Measure.title, "settings")
		for _, cell := range cells {
			t.row(marked(cell.Method, cell.UsedLabels), cell.spread, cell.settings())
		}
	}
	r.writeRanks(t)
	if slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.UsedLabels }) {
		fmt.Fprintf(t, "\n%s\n", markMeans)
	}
	return cmp.Or(t.Flush(), text.Flush())
}

func (c Cell) spread(m Measure) string {
	score, ok := c.Scores[m]
	if !ok {
		return noValue
	}
	if score.SD == nil {
		return fmt.Sprintf("%.*f", m.decimals(score.Mean), score.Mean)
	}
	return fmt.Sprintf("%.*f ± %.[1]*[3]f", m.decimals(score.Mean), score.Mean, *score.SD)
}

func (c Cell) settings() string {
	if !c.ran() {
		return "refused"
	}
	words := []string{"scale=" + string(c.Scale)}
	if c.Sigma > 0 {
		words = append(words, fmt.Sprintf("σ=%.3g", c.Sigma))
	}
	if c.Anchors > 0 {
		words = append(words, fmt.Sprint("m=", c.Anchors))
	}
	if c.Neighbors > 0 {
		words = append(words, fmt.Sprint("s=", c.Neighbors))
	}
	return strings.Join(words, " ")
}

// writeRanks writes the rankings. That by purity has every method that ran, and the others may lack some.
func (r *Report) writeRanks(t table) {
	all, ok := r.Rankings[Purity]
	if !ok {
		return
	}
	// each formats the rankings that exist.
	each := func(format func(Measure, Ranking) string) func(Measure) string {
		return func(m Measure) string {
			if ranking, ok := r.Rankings[m]; ok {
				return format(m, ranking)
			}
			return noValue
		}
	}
	fmt.Fprintln(t)
	t.row("Mean rank (mean value)", Measure.title)
	for _, row := range all.Ranks {
		t.row(marked(row.Method, row.UsedLabels), each(func(m Measure, ranking Ranking) string {
			return find(ranking.Ranks, func(x Rank) bool { return x.Method == row.Method }, func(x Rank) string {
				return fmt.Sprintf("%.2f (%.*f)", x.Rank, m.decimals(x.Mean), x.Mean)
			})
		}))
	}
	t.row(all.Over, each(func(_ Measure, ranking Ranking) string { return fmt.Sprint(ranking.Blocks) }))
	t.row("Friedman p", each(func(_ Measure, ranking Ranking) string { return fmt.Sprintf("%.2g", ranking.Friedman.P) }))
	fmt.Fprintln(t)
	if len(all.Ranks) > maxPaired {
		fmt.Fprintf(t, "--csv and --json give the Wilcoxon tests of all %d pairs.\n", len(all.Wilcoxon))
		return
	}
	t.row("Wilcoxon p", Measure.title)
	for _, row := range all.Wilcoxon {
		t.row(marked(row.Method+" vs "+row.Other, row.UsedLabels), each(func(_ Measure, ranking Ranking) string {
			return find(ranking.Wilcoxon, func(x Pair) bool { return x.Method == row.Method && x.Other == row.Other },
				func(x Pair) string { return fmt.Sprintf("%.2g", x.P) })
		}))
	}
}

func find[T any](list []T, match func(T) bool, format func(T) string) string {
	if i := slices.IndexFunc(list, match); i >= 0 {
		return format(list[i])
	}
	return noValue
}
