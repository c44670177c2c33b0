package ascfast_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/metrics"
)

// labelled is rows or a graph, with classes.
type labelled interface {
	truth() []int32
	fit(t testing.TB, k int, opts ascfast.Options) []int32
}

func (t table) truth() []int32 { return t.classes }

func (t table) fit(tb testing.TB, k int, opts ascfast.Options) []int32 {
	return mustFit(tb, t.source(), k, opts).Labels
}

func (g *network) truth() []int32 { return g.classes }

func (g *network) fit(t testing.TB, k int, opts ascfast.Options) []int32 {
	result, err := ascfast.FitGraph(t.Context(), g.matrix(t), k, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result.Labels
}

// rightness is the lesser of ARI and the mean F-measure of the classes, which notices a rare one. One class must be one cluster.
func rightness(classes, labels []int32) float64 {
	var truth, found []int32
	inClass, inCluster, both := map[int32]float64{}, map[int32]float64{}, map[[2]int32]float64{}
	for i, class := range classes {
		if class >= 0 {
			truth, found = append(truth, class), append(found, labels[i])
			inClass[class]++
			inCluster[labels[i]]++
			both[[2]int32{class, labels[i]}]++
		}
	}
	if len(inClass) == 1 {
		return 1 / float64(len(inCluster))
	}
	best := make([]float64, len(inClass))
	for pair, count := range both {
		best[pair[0]] = max(best[pair[0]], 2*count/(inClass[pair[0]]+inCluster[pair[1]]))
	}
	var mean float64
	for _, f := range best {
		mean += f / float64(len(best))
	}
	return min(mean, metrics.ARI(truth, found))
}

// kind is a way to draw awkward inputs.
type kind func(random *rand.Rand) labelled

// meanRightness fits some draws, given their k or not.
func (draw kind) meanRightness(t testing.TB, draws int, givenK bool, opts ascfast.Options) (mean float64) {
	for seed := range uint64(draws) {
		data, k := draw(rand.New(rand.NewPCG(seed, 7))), ascfast.AutoK
		if givenK {
			k = int(slices.Max(data.truth())) + 1
		}
		mean += rightness(data.truth(), data.fit(t, k, opts)) / float64(draws)
	}
	return mean
}

// add appends n rows of a class, each value from its own call.
func (t table) add(n int, class int32, value func(column int) float64) table {
	for range n {
		for j := range t.columns {
			t.values = append(t.values, value(j))
		}
		t.classes = append(t.classes, class)
	}
	return t
}

// roundClouds returns round clouds of the given sizes, whose centres are about gap apart.
func roundClouds(random *rand.Rand, columns int, gap float64, sizes ...int) table {
	t := table{columns: columns}
	for class, size := range sizes {
		centre := make([]float64, columns)
		for j := range centre {
			centre[j] = random.NormFloat64() * gap / math.Sqrt(2*float64(columns))
		}
		if columns <= 3 {
			clear(centre)
			centre[columns-1] = gap * float64(class/4)
			centre[0] = gap * float64(class%4)
		}
		t = t.add(size, int32(class), func(j int) float64 { return centre[j] + random.NormFloat64() })
	}
	return t
}

func alike(k, size int) []int { return slices.Repeat([]int{size}, k) }

func drawn(data func(seed uint64) *synth.Data, noise float64) kind {
	return func(r *rand.Rand) labelled { return tableOf(data(r.Uint64())).blurred(noise, r.Uint64()) }
}

var kinds = map[string]kind{
	"a flat cloud": func(r *rand.Rand) labelled { return roundClouds(r, 2, 0, 300) },
	"one column":   func(r *rand.Rand) labelled { return roundClouds(r, 1, 0, 12_000) },
	"a long cloud": func(r *rand.Rand) labelled {
		return table{columns: 8}.add(1600, 0, func(j int) float64 { return r.NormFloat64() / float64(1+j) })
	},
	"a heavy tail": func(r *rand.Rand) labelled {
		return table{columns: 2}.add(20_000, 0, func(int) float64 { return r.NormFloat64() / math.Sqrt(r.ExpFloat64()) })
	},
	"a rolled sheet": func(r *rand.Rand) labelled {
		var turn float64
		return table{columns: 4}.add(3000, 0, func(j int) float64 {
			if j == 0 {
				turn = 3 + 6*r.Float64()
			}
			return []float64{turn * math.Cos(turn), turn * math.Sin(turn), 12 * r.Float64(), turn}[j]
		})
	},
	"small moons":    drawn(func(seed uint64) *synth.Data { return synth.Moons(400, seed) }, 0),
	"blurred moons":  drawn(func(seed uint64) *synth.Data { return synth.Moons(1600, seed) }, 0.12),
	"long spirals":   drawn(func(seed uint64) *synth.Data { return synth.Spirals(30_000, 3, seed) }, 0),
	"a ring":         drawn(func(seed uint64) *synth.Data { return synth.Rings(3000, 1, seed) }, 0),
	"few sheets":     drawn(func(seed uint64) *synth.Data { return synth.Sheets(3000, 32, 3, seed) }, 0),
	"blurred sheets": drawn(func(seed uint64) *synth.Data { return synth.Sheets(3000, 8, 8, seed) }, 0.15),
	"rings in noise": func(r *rand.Rand) labelled {
		return tableOf(synth.Rings(3000, 3, r.Uint64())).add(1200, -1, func(int) float64 { return 7*r.Float64() - 3.5 })
	},
	"a long tail": func(r *rand.Rand) labelled {
		return roundClouds(r, 40, 40, slices.Concat([]int{200, 100, 50, 30, 20}, alike(15, 5), alike(25, 2))...)
	},
	"a rare speaker": func(r *rand.Rand) labelled { return roundClouds(r, 100, 30, 300, 8) },
	"piles": func(r *rand.Rand) labelled {
		return roundClouds(r, 2, 5, alike(3, 1500)...).withGroup(0, 15, -9, 0, -1).withGroup(0, 12, 17, 0, -1)
	},
	"a pile between": func(r *rand.Rand) labelled {
		return roundClouds(r, 5, 0, 2000).withGroup(0, 1000, 4, 0, 1).withGroup(0, 1000, 8, 1, 2)
	},
	"a core in a shell": func(r *rand.Rand) labelled {
		var angle float64
		return roundClouds(r, 2, 0, 300).add(40, 1, func(j int) float64 {
			if j == 0 {
				angle = 2 * math.Pi * r.Float64()
			}
			return 14*math.Cos(angle-float64(j)*math.Pi/2) + r.NormFloat64()
		})
	},
	"a flag": func(r *rand.Rand) labelled {
		return roundClouds(r, 3, 6, alike(3, 1000)...).mapped(func(j int, x float64) float64 { return []float64{x, float64(r.IntN(2)), x}[j] })
	},
	"mixed units": func(r *rand.Rand) labelled {
		return roundClouds(r, 6, 12, 500, 300, 200).mapped(func(j int, x float64) float64 { return x * math.Pow(6, float64(j)) })
	},
	"a grid of groups": func(r *rand.Rand) labelled {
		const side = 16
		t := table{columns: 2}
		for class := range side * side {
			t = t.add(20, int32(class), func(j int) float64 { return 20*float64([]int{class / side, class % side}[j]) + r.NormFloat64() })
		}
		return t
	},
	"small spirals": func(r *rand.Rand) labelled {
		t := table{columns: 2}
		for i := range 300 {
			along := math.Sqrt(float64(i/3)+8) * 0.75
			angle := along + float64(i%3)*2*math.Pi/3
			t = t.add(1, int32(i%3), func(j int) float64 { return along*math.Cos(angle-float64(j)*math.Pi/2) + 0.05*r.NormFloat64() })
		}
		return t
	},
	"many blurred sheets": drawn(func(seed uint64) *synth.Data { return synth.Sheets(6000, 16, 60, seed) }, 0.15),
	"a mesh": func(r *rand.Rand) labelled {
		const side = 30
		g := new(network)
		for i := range side * side {
			if g.nodes(1, 0); i%side > 0 {
				g.link(i, i-1, 0.5+r.Float64())
			}
			if i >= side {
				g.link(i, i-side, 0.5+r.Float64())
			}
			if i >= side && i%side > 0 {
				g.link(i, i-side-1, 0.5+r.Float64())
			}
		}
		return g
	},
	"mixed communities":      func(r *rand.Rand) labelled { return communities(1200+12*r.IntN(9), 12, 16, 0.42) },
	"much mixed communities": func(r *rand.Rand) labelled { return communities(600+6*r.IntN(9), 6, 40, 0.6) },
	"knotted communities": func(r *rand.Rand) labelled {
		g := communities(1500+6*r.IntN(9), 6, 8, 0.3)
		for range 60 {
			knot := g.clique(5, 1, -1)
			for i := range 3 {
				g.link(r.IntN(1500), knot+i, 1)
			}
		}
		return g
	},
}
