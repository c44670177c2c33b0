package compare

import (
	"fmt"
	"io"

	"github.com/ascfast/ascfast/dataio"
)

// line is a row of the CSV form. A field that is nil stays empty.
type line struct {
	kind, data, method, other        string
	measure                          Measure
	value, sd, p, count, usedLabels  any
	scale, sigma, anchors, neighbors any
}

const csvHeader = "kind,data,method,other,measure,value,sd,p,count,used_labels,scale,sigma,anchors,neighbors\n"

func (l line) appendTo(text []byte) []byte {
	text = dataio.AppendCell(fmt.Append(text, l.kind, ","), l.data)
	for _, field := range []any{l.method, l.other, l.measure, l.value, l.sd, l.p, l.count, l.usedLabels, l.scale, l.sigma, l.anchors, l.neighbors} {
		if text = append(text, ','); field != nil {
			text = fmt.Append(text, field)
		}
	}
	return append(text, '\n')
}

// WriteCSV writes the report with one figure on each line.
func (r *Report) WriteCSV(w io.Writer) error {
	text := []byte(csvHeader)
	for _, c := range r.Cells {
		for _, m := range Measures() {
			l := line{kind: "score", data: c.Data, method: c.Method, measure: m, usedLabels: c.UsedLabels,
				scale: c.Scale, sigma: ifSet(c.Sigma), anchors: ifSet(c.Anchors), neighbors: ifSet(c.Neighbors)}
			if score, ok := c.Scores[m]; ok {
				if l.value, l.count = score.Mean, r.Runs; score.SD != nil {
					l.sd = *score.SD
				}
			}
			text = l.appendTo(text)
		}
	}
	for _, m := range Measures() {
		if ranking, ok := r.Rankings[m]; ok {
			text = ranking.appendTo(text, m)
		}
	}
	_, err := w.Write(text)
	return err
}

func (r Ranking) appendTo(text []byte, m Measure) []byte {
	anyUsedLabels := false
	for _, x := range r.Ranks {
		anyUsedLabels = anyUsedLabels || x.UsedLabels
		text = line{kind: "mean", method: x.Method, measure: m, value: x.Mean, count: r.Blocks, usedLabels: x.UsedLabels}.appendTo(text)
		text = line{kind: "rank", method: x.Method, measure: m, value: x.Rank, count: r.Blocks, usedLabels: x.UsedLabels}.appendTo(text)
	}
	text = line{kind: "friedman", measure: m, value: r.Friedman.Statistic, p: r.Friedman.P, count: r.Blocks, usedLabels: anyUsedLabels}.appendTo(text)
	for _, x := range r.Wilcoxon {
		text = line{kind: "wilcoxon", method: x.Method, other: x.Other, measure: m, value: x.Statistic, p: x.P, count: r.Blocks, usedLabels: x.UsedLabels}.appendTo(text)
	}
	return text
}

func ifSet[T int | float64](value T) any {
	if value == 0 {
		return nil
	}
	return value
}
