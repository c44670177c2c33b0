package ascfast_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/rows"
)

// crowd is k round classes of unit noise, whose centres have the given deviation in every column.
type crowd struct {
	k, columns int
	spread     float64
	size       func(class int) int
	// move, if set, changes the centres.
	move func(centres [][]float64)
}

func equally(size int) func(int) int { return func(int) int { return size } }

func (c crowd) draw() (rows.Source, []int32) {
	random := rand.New(rand.NewPCG(uint64(c.k), 3))
	centres := make([][]float64, c.k)
	var classes []int32
	for class := range centres {
		for range c.columns {
			centres[class] = append(centres[class], c.spread*random.NormFloat64())
		}
		classes = append(classes, slices.Repeat([]int32{int32(class)}, c.size(class))...)
	}
	if c.move != nil {
		c.move(centres)
	}
	random.Shuffle(len(classes), func(i, j int) { classes[i], classes[j] = classes[j], classes[i] })
	values := make([]float32, 0, len(classes)*c.columns)
	for _, class := range classes {
		for _, x := range centres[class] {
			values = append(values, float32(x+random.NormFloat64()))
		}
	}
	return rows.Float32(values, c.columns), classes
}

func longTail(largest int) func(int) int {
	return func(class int) int { return 10 + int(float64(largest)*math.Pow(float64(class+1), -0.8)) }
}

func TestCrowdsAreFoundWithAndWithoutK(t *testing.T) {
	for name, c := range map[string]crowd{
		"classes that no projection holds": {k: 200, columns: 400, spread: 0.6, size: equally(16)},
		"a long tail":                      {k: 400, columns: 96, spread: 1.2, size: longTail(1000)},
		"more than the first sample shows": {k: 1500, columns: 96, spread: 1.3, size: equally(16)},
		"classes of a few rows":            {k: 4000, columns: 64, spread: 2.2, size: equally(9)},
		"a large class at the centre":      {k: 150, columns: 96, spread: 1.2, size: longTail(600), move: func(centres [][]float64) { clear(centres[0]) }},
		"families of classes": {k: 400, columns: 128, spread: 0.9, size: equally(24), move: func(centres [][]float64) {
			for class, centre := range slices.Backward(centres) {
				for j, x := range centres[class%40] {
					centre[j] += x * 1.3 * float64(min(class/40, 1))
				}
			}
		}},
	} {
		data, classes := c.draw()
		for _, k := range []int{c.k, ascfast.AutoK} {
			t.Run(fmt.Sprint(name, " k=", k), func(t *testing.T) {
				result := mustFit(t, data, k, ascfast.Options{})
				if score := metrics.ARI(classes, result.Labels); score < 0.97 || math.Abs(float64(result.K-c.k)) > 0.03*float64(c.k) {
					t.Errorf("found %d clusters with an ARI of %.3f", result.K, score)
				}
				if len(result.Warnings) > 0 {
					t.Errorf("warned %q", result.Warnings)
				}
				if result.Settings.Dimensions != c.columns || result.Settings.Anchors > 3*c.k/2 {
					t.Errorf("used %d anchors in %d columns", result.Settings.Anchors, result.Settings.Dimensions)
				}
			})
		}
	}
}

func TestSizesGrowWithAChosenK(t *testing.T) {
	for name, c := range map[string]crowd{
		"an anchor for each class": {k: 2000, columns: 8, spread: 15, size: equally(30)},
		"a few anchors for each":   {k: 500, columns: 8, spread: 8, size: equally(120)},
	} {
		data, classes := c.draw()
		result := mustFit(t, data, ascfast.AutoK, ascfast.Options{})
		if score := metrics.ARI(classes, result.Labels); score < 0.95 || result.Settings.Anchors <= 3000 {
			t.Errorf("%s: %d anchors gave %d clusters with an ARI of %.3f", name, result.Settings.Anchors, result.K, score)
		}
	}
}

func TestThousandsOfFlatClassesAreNoCloud(t *testing.T) {
	const k, columns, rank, size = 2000, 40, 5, 40
	random, data := rand.New(rand.NewPCG(1, 1)), table{columns: columns}
	for class := range int32(k) {
		axes := table{columns: columns}.add(1+rank, 0, func(int) float64 { return random.NormFloat64() })
		for range size {
			along := table{columns: rank}.add(1, 0, func(int) float64 { return 0.27 * random.NormFloat64() })
			data = data.add(1, class, func(j int) float64 {
				x := axes.row(rank)[j] + 0.3*random.NormFloat64()
				for a, step := range along.values {
					x += step * axes.row(a)[j]
				}
				return x
			})
		}
	}
	result := mustFit(t, data.source(), ascfast.AutoK, ascfast.Options{})
	if score := metrics.ARI(data.classes, result.Labels); score < 0.8 {
		t.Errorf("found %d clusters with an ARI of %.3f", result.K, score)
	}
}

func TestAChosenKWidensAProjectionThatLosesMuch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	slowlyFalling := table{columns: 200}.add(2000, 0, func(j int) float64 { return random.NormFloat64() / math.Sqrt(float64(9+j)) })
	for k, want := range map[int]int{5: 32, ascfast.AutoK: 64} {
		if got := mustFit(t, slowlyFalling.source(), k, ascfast.Options{}).Settings.Dimensions; got != want {
			t.Errorf("k = %d: %d dimensions, not %d", k, got, want)
		}
	}
}

func TestOneWideCloudIsNoCrowd(t *testing.T) {
	data, _ := crowd{k: 1, columns: 96, size: equally(3000)}.draw()
	if result := mustFit(t, data, ascfast.AutoK, ascfast.Options{}); result.K != 1 || result.Settings.Dimensions == 96 {
		t.Errorf("found %d clusters in %d columns", result.K, result.Settings.Dimensions)
	}
}

func TestNearCopiesAreNoClouds(t *testing.T) {
	// Each of 500 rows in 100 classes comes 8 times, with a little noise.
	data, classes := crowd{k: 500, columns: 96, spread: 30, size: equally(8), move: func(centres [][]float64) {
		for row, centre := range centres[100:] {
			for j := range centre {
				centre[j] = centres[row%100][j] + centre[j]/2
			}
		}
	}}.draw()
	for i := range classes {
		classes[i] %= 100
	}
	if score := metrics.ARI(classes, mustFit(t, data, 100, ascfast.Options{}).Labels); score < 0.95 {
		t.Errorf("ARI %.3f", score)
	}
}

func TestACrowdGivesAsManyClustersAsAsked(t *testing.T) {
	data, classes := crowd{k: 200, columns: 96, spread: 1.2, size: equally(20)}.draw()
	for _, k := range []int{150, 230} {
		result := mustFit(t, data, k, ascfast.Options{})
		if score := metrics.ARI(classes, result.Labels); result.K != k || score < 0.6 {
			t.Errorf("k = %d gave %d clusters with an ARI of %.3f", k, result.K, score)
		}
	}
}

func TestACrowdsLabelsIgnoreThreadsAndStorage(t *testing.T) {
	data, _ := crowd{k: 250, columns: 96, spread: 1, size: equally(70)}.draw()
	one, three := mustFit(t, data, 250, withThreads(1)), mustFit(t, data, 250, withThreads(3))
	model := reloaded(t, one.Model)
	predicted, err := model.Predict(t.Context(), data, ascfast.Runtime{})
	if err != nil || !slices.Equal(one.Labels, three.Labels) || !slices.Equal(one.Labels, predicted) {
		t.Errorf("the labels differ, or: %v", err)
	}
}

func withThreads(threads int) (opts ascfast.Options) {
	opts.Threads = threads
	return opts
}

func BenchmarkCrowd(b *testing.B) {
	for _, k := range []int{300, 1000, 3000} {
		data, _ := crowd{k: k, columns: 128, spread: 1, size: equally(150_000 / k)}.draw()
		b.Run(fmt.Sprint("k=", k), func(b *testing.B) {
			for b.Loop() {
				mustFit(b, data, k, ascfast.Options{})
			}
		})
	}
}
