package compare

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/ranktest"
)

// Measure is something that a run is judged by.
type Measure string

// The measures.
const (
	Purity        Measure = "purity"
	DaviesBouldin Measure = "davies_bouldin"
	NMI           Measure = "nmi"
	ARI           Measure = "ari"
	Accuracy      Measure = "accuracy"
	Seconds       Measure = "seconds"
)

// Measures lists the measures in the order that they are shown.
func Measures() []Measure { return []Measure{Purity, DaviesBouldin, NMI, ARI, Accuracy, Seconds} }

// cost orders values so that the smallest is the best. It rounds, so that equal scores tie however they were summed.
func (m Measure) cost(value float64) float64 {
	if m != DaviesBouldin && m != Seconds {
		value = -value
	}
	return math.Round(value * 1e9)
}

// Report is the outcome of a comparison.
type Report struct {
	Runs int    `json:"runs"`
	Seed uint64 `json:"seed"`
	// Cells has a result for each data set and, within that, each variant of a method.
	Cells []Cell `json:"results"`
	// Rankings has an entry for each measure on which two methods or more can be compared.
	Rankings map[Measure]Ranking `json:"rankings"`

	variants int
	swept    []Setting
}

// Cell is the runs of one variant of a method on one data set.
type Cell struct {
	Data   string `json:"data"`
	Method string `json:"method"`
	// UsedLabels says that the classes chose Sigma or Scale.
	UsedLabels bool          `json:"used_labels"`
	Scale      ascfast.Scale `json:"scale,omitempty"`
	// Sigma is the median over the runs, which differ where the method chose it.
	Sigma     float64 `json:"sigma,omitempty"`
	Anchors   int     `json:"anchors,omitempty"`
	Neighbors int     `json:"neighbors,omitempty"`
	// Scores lacks a measure that some run has no value of.
	Scores   map[Measure]Score `json:"scores,omitempty"`
	Warnings []string          `json:"warnings,omitempty"`
	// Refusal says why the method did not run.
	Refusal string `json:"refusal,omitempty"`

	variant variant
	refusal error
}

func (c Cell) ran() bool { return c.refusal == nil }

// Score is a measure's value in each run, with their mean and sample standard deviation, which one run lacks.
type Score struct {
	Mean   float64   `json:"mean"`
	SD     *float64  `json:"sd"`
	Values []float64 `json:"values"`
}

func summarize(values map[Measure][]float64) map[Measure]Score {
	scores := map[Measure]Score{}
	for measure, runs := range values {
		score := Score{Mean: stat.Mean(runs, nil), Values: runs}
		if slices.Min(runs) < slices.Max(runs) {
			score.SD = new(stat.StdDev(runs, nil))
		} else if len(runs) > 1 {
			score.SD = new(0.0)
		}
		if !math.IsNaN(score.Mean) && !math.IsInf(score.Mean, 0) {
			scores[measure] = score
		}
	}
	return scores
}

// Ranking compares the methods on one measure.
type Ranking struct {
	// Over is "data sets" or, where there is only one, "runs". Blocks counts those on which every ranked method has a value.
	Over     string        `json:"over"`
	Blocks   int           `json:"blocks"`
	Ranks    []Rank        `json:"ranks"`
	Friedman ranktest.Test `json:"friedman"`
	Wilcoxon []Pair        `json:"wilcoxon"`
}

// Rank is a method's mean value and mean rank, from 1 for the best, over the blocks.
type Rank struct {
	Method     string  `json:"method"`
	UsedLabels bool    `json:"used_labels"`
	Mean       float64 `json:"mean"`
	Rank       float64 `json:"rank"`
}

// Pair is the signed-rank test between two methods.
type Pair struct {
	Method     string `json:"method"`
	Other      string `json:"other"`
	UsedLabels bool   `json:"used_labels"`
	ranktest.Test
}

// sets returns the cells of each data set.
func (r *Report) sets() [][]Cell { return slices.Collect(slices.Chunk(r.Cells, r.variants)) }

func (r *Report) rank() {
	r.Rankings = map[Measure]Ranking{}
	for _, measure := range Measures() {
		if ranked, blocks := r.blocks(measure); len(ranked) > 1 && len(blocks) > 0 {
			r.Rankings[measure] = r.ranking(measure, ranked, blocks)
		}
	}
}

// blocks lists the variants that ever have a value, and their values wherever all of them have one.
func (r *Report) blocks(measure Measure) (ranked []int, blocks [][]float64) {
	sets := r.sets()
	for v := range r.variants {
		if slices.ContainsFunc(sets, func(cells []Cell) bool { return cells[v].Scores[measure].Values != nil }) {
			ranked = append(ranked, v)
		}
	}
	add := func(cells []Cell, value func(Score) float64) {
		block := make([]float64, len(ranked))
		for i, v := range ranked {
			score, ok := cells[v].Scores[measure]
			if !ok {
				return
			}
			block[i] = value(score)
		}
		blocks = append(blocks, block)
	}
	if len(sets) == 1 {
		for run := range r.Runs {
			add(sets[0], func(s Score) float64 { return s.Values[run] })
		}
		return ranked, blocks
	}
	for _, cells := range sets {
		add(cells, func(s Score) float64 { return s.Mean })
	}
	return ranked, blocks
}

func (r *Report) ranking(measure Measure, ranked []int, blocks [][]float64) Ranking {
	ranking := Ranking{Over: "data sets", Blocks: len(blocks), Ranks: make([]Rank, len(ranked))}
	if len(r.Cells) == r.variants {
		ranking.Over = "runs"
	}
	for _, block := range blocks {
		for i, value := range block {
			ranking.Ranks[i].Mean += value / float64(len(blocks))
			block[i] = measure.cost(value)
		}
	}
	var ranks []float64
	ranks, ranking.Friedman = ranktest.Friedman(blocks)
	differences := make([]float64, len(blocks))
	for i, v := range ranked {
		cell, rank := r.Cells[v], &ranking.Ranks[i]
		rank.Method, rank.UsedLabels, rank.Rank = cell.Method, cell.UsedLabels, ranks[i]
		for j := i + 1; j < len(ranked); j++ {
			for b, block := range blocks {
				differences[b] = block[i] - block[j]
			}
			other := r.Cells[ranked[j]]
			ranking.Wilcoxon = append(ranking.Wilcoxon, Pair{cell.Method, other.Method, cell.UsedLabels || other.UsedLabels, ranktest.Wilcoxon(differences)})
		}
	}
	return ranking
}
