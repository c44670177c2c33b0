package dataio

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

func BenchmarkRead(b *testing.B) {
	const n, d = 100_000, 32
	random := rand.New(rand.NewPCG(7, 8))
	values := make([]float64, n*d)
	var singles, doubles, libsvm, edges []byte
	for i := range values {
		values[i] = random.NormFloat64()
		end := ",\n"[(i%d+1)/d]
		singles = append(strconv.AppendFloat(singles, values[i], 'g', -1, 32), end)
		doubles = append(strconv.AppendFloat(doubles, values[i], 'g', -1, 64), end)
		libsvm = fmt.Appendf(libsvm, "%d:%d%c", i%d*1000+random.IntN(1000), 1+random.IntN(9), " \n"[(i%d+1)/d])
		edges = fmt.Appendf(edges, "%d %d\n", i/d, random.IntN(n))
	}
	for _, file := range [][2]string{
		{"float32.npy", npy("<f4", false, "100000, 32", converted[float32](values))}, {"float64.npy", npy("<f8", false, "100000, 32", values)},
		{"fortran.npy", npy("<f8", true, "100000, 32", values)}, {"float32.csv", string(singles)}, {"float64.csv", string(doubles)},
		{"float32.csv.gz", gzipped(string(singles))}, {"rows.svm", string(libsvm)}, {"graph.edges", string(edges)},
	} {
		b.Run(file[0], func(b *testing.B) {
			path, read := save(b, file[0], file[1]), Open
			if file[0] == "graph.edges" {
				read = OpenGraph
			}
			pool := parallel.New(b.Context(), 0)
			scratches := make([]rows.Scratch, pool.Threads())
			b.SetBytes(int64(len(file[1])))
			for b.Loop() {
				data := must(read(b.Context(), []string{path}, Options{}))
				if data.Source != nil {
					check(b, pool.Blocks(n, 2048, func(worker, lo, hi int) { touch(must(data.Source.Read(lo, hi-lo, &scratches[worker]))) }))
				}
				data.Close()
			}
		})
	}
}

// touch loads every cache line of a block, since a mapped file is read only then.
func touch(block rows.Block) {
	for i := 0; i < block.Len(); i += 8 {
		if block.At(i) > 100 {
			panic("not a normal deviate")
		}
	}
}

func BenchmarkWriteLabels(b *testing.B) {
	const n, block = 10_000_000, 2000
	labels := make([]int32, block)
	for i := range labels {
		labels[i] = int32(i * i % 7)
	}
	for _, name := range []string{"labels.npy", "labels.csv"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				out := must(Create(filepath.Join(b.TempDir(), name)))
				w := must(NewLabelWriter(out, Blank(n), WriteOptions{}))
				err := parallel.New(b.Context(), 0).Try(n/block, func(_, task int) error { return w.Store(0).Put(task*block, labels) })
				check(b, cmp.Or(err, w.Finish(b.Context())))
				out.Close()
			}
		})
	}
}
