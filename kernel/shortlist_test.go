package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"

	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/internal/simd"
	"github.com/ascfast/ascfast/parallel"
)

// cloud draws the value of a column for a point of a group, whose own offset there is given.
type cloud func(random *rand.Rand, offset float64, column int) float64

// The first clouds suit rounding, and the rest are what it is worst at.
var clouds = []struct {
	name  string
	suits bool
	draw  cloud
}{
	{"noise", true, func(r *rand.Rand, _ float64, _ int) float64 { return r.NormFloat64() }},
	{"embeddings", true, func(r *rand.Rand, offset float64, j int) float64 {
		return (offset + r.NormFloat64()) / math.Sqrt(float64(j+9))
	}},
	{"far from the origin", true, func(r *rand.Rand, offset float64, _ int) float64 { return 1e4 + offset + r.NormFloat64() }},
	{"huge", true, func(r *rand.Rand, _ float64, _ int) float64 { return 1e14 * r.NormFloat64() }},
	{"tiny", false, func(r *rand.Rand, _ float64, _ int) float64 { return 1e-16 * r.NormFloat64() }},
	{"tight groups", false, func(r *rand.Rand, offset float64, _ int) float64 { return offset + 0.02*r.NormFloat64() }},
	{"piles", false, func(_ *rand.Rand, offset float64, _ int) float64 { return offset }},
	{"heavy tails", false, func(r *rand.Rand, _ float64, _ int) float64 { return r.NormFloat64() / r.NormFloat64() }},
	{"flags", false, func(r *rand.Rand, _ float64, _ int) float64 { return float64(r.IntN(8) / 7) }},
	{"pixels", false, func(r *rand.Rand, offset float64, _ int) float64 {
		return math.Round(min(max(100*offset+60*r.NormFloat64(), 0), 255))
	}},
	{"a wide column", false, func(r *rand.Rand, _ float64, j int) float64 { return r.NormFloat64() * float64(1+100*(1-min(j, 1))) }},
	{"sentinels", false, func(r *rand.Rand, _ float64, _ int) float64 {
		return r.NormFloat64() - float64(9999*(r.IntN(2000)/1999))
	}},
}

func (c cloud) sample(n, m, dim, groups int) (points, targets Points) {
	random, all := rand.New(rand.NewPCG(uint64(m), uint64(dim))), NewPoints(n+m, dim)
	offsets := make([]float64, groups*dim)
	for i := range offsets {
		offsets[i] = random.NormFloat64()
	}
	for i := range n + m {
		for j, offset := range offsets[random.IntN(groups)*dim:][:dim] {
			all.At(i)[j] = float32(c(random, offset, j))
		}
	}
	return all.Slice(0, n), all.Slice(n, n+m)
}

// recallOf counts a neighbour as found if it is as near as the last true one, but for rounding.
func recallOf(got, want Neighbors) float64 {
	var found int
	for at, d := range got.Distance {
		if d <= want.Distance[(at/want.Count+1)*want.Count-1]*(1+1e-5) {
			found++
		}
	}
	return float64(found) / float64(len(got.Distance))
}

func TestShortlistRecall(t *testing.T) {
	const n = 1200
	if BestSIMD().VectorBits() == 0 {
		t.Skip("this build searches every shortlist exactly")
	}
	pool := parallel.New(t.Context(), 2)
	for _, c := range clouds {
		for _, shape := range [][3]int{{301, 65, 1}, {1500, 128, 3}, {700, 203, 15}} {
			points, targets := c.draw.sample(n, shape[0], shape[1], 20)
			list, listErr := NewShortlist(pool, targets)
			want, err := Nearest(pool, BestSIMD(), points, targets, shape[2])
			if err != nil || listErr != nil {
				t.Fatal(err, listErr)
			}
			for _, level := range simd.Available() {
				if level.VectorBits() == 0 {
					continue
				}
				s, got := Searcher{SIMD: level}, NewNeighbors(n, shape[2])
				s.Shortlisted(got, points, Sequence(n), list)
				recall, doubtful := recallOf(got, want), len(s.bytes.doubtful)
				if recall < 0.999 || c.suits && doubtful > n/20 {
					t.Errorf("%s, %v, %v: a recall of %v, with %d points searched exactly", c.name, shape, level, recall, doubtful)
				}
				checkListed(t, got, points, targets)
			}
		}
	}
}

// checkListed wants distinct targets, nearest first, at their true distances.
func checkListed(t *testing.T, near Neighbors, points, targets Points) {
	t.Helper()
	for i := range points.Len() {
		index, distance := near.At(i)
		for slot, target := range index {
			exact := BestSIMD().SquaredDistance(points.At(i), targets.At(int(target)))
			if math.Abs(float64(distance[slot]-exact)) > 1e-5*float64(exact) || slices.Index(index, target) != slot || !slices.IsSorted(distance) {
				t.Fatalf("point %d has the neighbours %v at %v", i, index, distance)
			}
		}
	}
}

func TestAShortlistAnswersEachPointAlone(t *testing.T) {
	pool := parallel.New(t.Context(), 3)
	for _, c := range clouds[6:9] {
		for _, shape := range [][2]int{{2, 70}, {300, 3}, {305, 70}} {
			points, targets := c.draw.sample(290, shape[0], shape[1], 20)
			list, err := NewShortlist(pool, targets)
			if err != nil {
				t.Fatal(err)
			}
			together, err := list.Nearest(pool, BestSIMD(), points, 3)
			if err != nil {
				t.Fatal(err)
			}
			s, alone, ids := Searcher{SIMD: BestSIMD()}, NewNeighbors(points.Len(), together.Count), Sequence(points.Len())
			allocations := testing.AllocsPerRun(1, func() {
				for i := range ids {
					s.Shortlisted(alone, points, ids[i:i+1], list)
				}
			})
			if !reflect.DeepEqual(alone, together) || allocations > 0 {
				t.Errorf("%s, %v: points searched one by one differ, or made %v allocations", c.name, shape, allocations)
			}
			checkListed(t, together, points, targets)
		}
	}
}

// BenchmarkShortlist takes turns with the exact search and, if OpenBLAS is linked, a
// bare sgemm against up to 1,024 of the targets. All run on one thread. Each is
// credited with two operations for each point, target and column, in its best turn.
func BenchmarkShortlist(b *testing.B) {
	const n = 2048
	for _, shape := range [][3]int{
		{256, 64, 3}, {1000, 64, 3}, {300, 256, 3}, {1000, 256, 1}, {1000, 256, 3}, {8000, 384, 3},
		{10_000, 128, 1}, {40_000, 128, 3}, {40_000, 128, 15}, {2000, 4096, 3},
	} {
		m, dim, count := shape[0], shape[1], shape[2]
		b.Run(fmt.Sprintf("targets=%d/dim=%d/count=%d", m, dim, count), func(b *testing.B) {
			points, targets := clouds[1].draw.sample(n, m, dim, m/4)
			list, _ := NewShortlist(parallel.New(b.Context(), 1), targets)
			s, got, want, ids := Searcher{SIMD: BestSIMD(), bytes: new(byteScratch)}, NewNeighbors(n, count), NewNeighbors(n, count), Sequence(n)
			some := linalg.Wrap(min(m, 1024), dim, targets.Values).Transposed()
			product, rough, exact, sgemm := linalg.NewMatrix[float32](n, some.Columns), time.Hour, time.Hour, time.Hour
			for b.Loop() {
				start := time.Now()
				if (linalg.Backend{}).Native() {
					linalg.Gemm(linalg.Engine{}, product, blas.NoTrans, linalg.Wrap(n, dim, points.Values), some)
					sgemm, start = min(sgemm, time.Since(start)), time.Now()
				}
				s.scan(want, points, ids, targets, list.all)
				exact, start = min(exact, time.Since(start)), time.Now()
				s.Shortlisted(got, points, ids, list)
				rough = min(rough, time.Since(start))
			}
			b.ReportMetric(float64(rough), "ns/op")
			b.ReportMetric(2*n*float64(m*dim)/float64(rough), "GOP/s")
			b.ReportMetric(2*n*float64(m*dim)/float64(exact), "exact-GOP/s")
			if sgemm < time.Hour {
				b.ReportMetric(2*n*float64(len(some.Values))/float64(sgemm), "sgemm-GOP/s")
			}
			b.ReportMetric(recallOf(got, want), "recall")
			b.ReportMetric(float64(len(s.bytes.doubtful))/n, "doubtful")
		})
	}
}
