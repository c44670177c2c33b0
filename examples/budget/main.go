// Budget measures how the quality of query.Cluster grows with its budget, on
// planted clusters and on any sets of proteins, and can plot it.
//
//	go run ./examples/budget [-plot FILE.svg] [-families NAME] [-superfamilies NAME]
//
// NAME is as for examples/proteins.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast/examples/internal/blast"
	"github.com/ascfast/ascfast/internal/show/plot"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/query"
)

const seeds = 5

// problem is items with known classes.
type problem struct {
	name  string
	truth []int32
	k     int
	// exact is the similarity, to which each call adds noise of the given deviation.
	exact func(i, j int) float64
	noise float64
}

// planted has k equal clusters. A pair's similarity is uniform within 0.2 of inside or of between.
func planted(name string, n, k int, inside, between, noise float64) problem {
	truth := make([]int32, n)
	for i := range truth {
		truth[i] = int32(i % k)
	}
	return problem{name, truth, k, func(i, j int) float64 {
		jitter := 0.4*rand.New(rand.NewPCG(uint64(i), uint64(j))).Float64() - 0.2
		if truth[i] == truth[j] {
			return inside + jitter
		}
		return max(between+jitter, 0)
	}, noise}
}

// similarity keys the noise by the pair and its repeat, so that a run can be repeated.
func (p problem) similarity(seed uint64) query.Similarity {
	var mu sync.Mutex
	repeats := map[[2]int]uint64{}
	return func(_ context.Context, i, j int) (float64, error) {
		if p.noise == 0 {
			return p.exact(i, j), nil
		}
		mu.Lock()
		defer mu.Unlock()
		repeats[[2]int{i, j}]++
		random := rand.New(rand.NewPCG(uint64(i)<<32|uint64(j), seed<<32|repeats[[2]int{i, j}]))
		return p.exact(i, j) + p.noise*random.NormFloat64(), nil
	}
}

// curve returns the mean NMI and its deviation over the seeds, for budgets in units of n ln n.
func (p problem) curve(strategy query.Strategy, budgets []float64) (plot.Series, error) {
	n, series := len(p.truth), plot.Series{Name: string(strategy), X: budgets}
	for _, budget := range budgets {
		var scores []float64
		for seed := range uint64(seeds) {
			options := query.Options{Strategy: strategy, Noisy: p.noise > 0, Seed: seed}
			result, err := query.Cluster(context.Background(), n, p.k, int(math.Ceil(budget*unit(n))), p.similarity(seed), options)
			if err != nil {
				return series, err
			}
			scores = append(scores, metrics.NMI(p.truth, result.Labels))
		}
		mean, deviation := stat.MeanStdDev(scores, nil)
		series.Y, series.Err = append(series.Y, mean), append(series.Err, deviation)
	}
	return series, nil
}

func unit(n int) float64 { return float64(n) * math.Log(float64(n)) }

// panel doubles the budget until it would pay for every pair, or if they are noisy for four answers each.
func (p problem) panel() (plot.Lines, error) {
	n := len(p.truth)
	all := float64(n*(n-1)/2) / unit(n)
	if p.noise > 0 {
		all *= 4
	}
	var budgets []float64
	for budget := 0.5; budget < all; budget *= 2 {
		budgets = append(budgets, budget)
	}
	budgets = append(budgets, all)
	lines := plot.Lines{Title: fmt.Sprintf("%s (n = %d, k = %d)", p.name, n, p.k), X: plot.Axis{Label: "calls / n ln n", Log: true}, Y: plot.Axis{Label: "NMI"}}
	fmt.Printf("%s\n%15s %6.1f\n", lines.Title, lines.X.Label, budgets)
	for _, strategy := range []query.Strategy{query.Uniform, query.Adaptive} {
		series, err := p.curve(strategy, budgets)
		if err != nil {
			return lines, err
		}
		fmt.Printf("%15s %6.3f\n", strategy, series.Y)
		lines.Series = append(lines.Series, series)
	}
	return lines, nil
}

func main() {
	problems := []problem{
		planted("Well separated", 600, 4, 0.8, 0, 0),
		planted("Overlapping", 600, 4, 0.6, 0.3, 0),
		planted("Noisy answers", 120, 3, 0.6, 0.4, 0.5),
	}
	addProteins := func(weight blast.Weight) func(string) error {
		return func(name string) error {
			set, err := blast.Read(name)
			if err == nil {
				exact := func(i, j int) float64 { return set.Similarity(i, j, weight) }
				problems = append(problems, problem{filepath.Base(name), set.Family, set.Families, exact, 0})
			}
			return err
		}
	}
	flag.Func("families", "add the proteins `NAME`, weighted by their scores", addProteins(blast.Score))
	flag.Func("superfamilies", "add the proteins `NAME`, weighted by a logistic of their scores", addProteins(blast.Logistic))
	path := flag.String("plot", "", "draw the curves in a .svg or .png `FILE`")
	flag.Parse()
	figure := plot.Figure{Title: "Quality against budget", Columns: 3}
	for _, p := range problems {
		panel, err := p.panel()
		if err != nil {
			log.Fatal(err)
		}
		figure.Panels = append(figure.Panels, panel)
	}
	if *path != "" {
		if err := save(*path, figure); err != nil {
			log.Fatal(err)
		}
	}
}

func save(path string, figure plot.Figure) error {
	format, err := plot.FormatOf(path)
	if err != nil {
		return err
	}
	var picture bytes.Buffer
	if err := figure.Write(&picture, format); err != nil {
		return err
	}
	return os.WriteFile(path, picture.Bytes(), 0o666)
}
