package command

import (
	"cmp"
	"math"
	"strconv"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/internal/lab/synth"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

func init() {
	register(command{
		name: "gen", rank: 60, arguments: "SHAPE -n N", minArgs: 1, maxArgs: 1,
		summary: "Make sample data with a class column",
		details: `
SHAPE is moons, rings or spirals in the plane, or blobs (round groups) or sheets (curved ones) in
any number of columns. Any size takes the same little memory.`,
		examples: `
  ascfast gen moons -n 100000 -o moons.csv
  ascfast gen blobs -n 1e7 -k 20 --columns 64 -o blobs.npy --classes truth.npy
  ascfast gen rings -n 50000 | ascfast cluster - -k 3 --label-column class -o labels.csv
`,
		define: defineGen,
	})
}

const maxGenRows = min(1_000_000_000_000, math.MaxInt)

type genCall struct {
	flags           *flagSet
	n, k, columns   int
	seed            uint64
	output, classes string
}

func defineGen(f *flagSet) action {
	c := &genCall{flags: f}
	f.section("Data")
	f.VarP(count(&c.n, 1, maxGenRows), "rows", "n", "the number of rows")
	f.VarP(count(&c.k, 1, ascfast.MaxClusters), "clusters", "k", "the number of classes; moons always has 2 (default: 3)")
	f.Var(count(&c.columns, 1, 1<<16), "columns", "the columns of blobs (default: 2) or sheets (default: 32)")
	f.Var(seed(&c.seed), "seed", "one seed always gives the same rows (default: 0)")
	f.section("Output")
	f.StringVarP(&c.output, "output", "o", standardStream, "a .csv, .tsv, .parquet or .npy `FILE`; .npy holds no classes (default: CSV on standard output)")
	f.StringVar(&c.classes, "classes", "", "also write the classes alone to `FILE`")
	return c.run
}

func (c *genCall) shape(name string) (*synth.Data, error) {
	k := cmp.Or(c.k, 3)
	plane := c.flags.refuse(c.columns != 2, "does not apply to "+name+", which lie in the plane", "columns")
	switch name {
	case "moons":
		return synth.Moons(c.n, c.seed), cmp.Or(plane, c.flags.refuse(c.k != 2, "does not apply to moons, of which there are 2", "clusters"))
	case "rings":
		return synth.Rings(c.n, k, c.seed), plane
	case "spirals":
		return synth.Spirals(c.n, k, c.seed), plane
	case "blobs":
		return synth.Blobs(c.n, cmp.Or(c.columns, 2), k, c.seed), nil
	case "sheets":
		return synth.Sheets(c.n, cmp.Or(c.columns, 32), k, c.seed), nil
	}
	return nil, usagef("there is no shape %q; choose moons, rings, spirals, blobs or sheets", name)
}

// maxGenCentres bounds classes × columns, which a shape keeps in memory.
const maxGenCentres = 1 << 22

func (c *genCall) run(s *session, args []string) error {
	if c.n == 0 {
		return usagef("say how many rows to make, such as -n 10000")
	} else if c.k*c.columns > maxGenCentres {
		return usagef("-k times --columns must be at most %s; ask for fewer", thousands(maxGenCentres))
	}
	data, err := c.shape(args[0])
	if err != nil {
		return err
	}
	out, err := s.createTable("-o", c.output, nil)
	if err != nil {
		return err
	}
	classes, err := s.createTable("--classes", c.classes, nil)
	if err != nil {
		return err
	}
	_, columns := data.Dims()
	s.say("Made %s of %s in %s.", plural(c.n, "row"), plural(columns, "column"), plural(data.K(), "class"))
	if classes == nil && isNPY(c.output) {
		s.say("Note: a .npy file holds only the coordinates; --classes FILE writes the classes.")
	}
	return writeSample(s, data, out, classes)
}

// writeSample writes the rows with their classes, and the classes alone if there is a file for them.
func writeSample(s *session, data *synth.Data, rowFile, classFile *dataio.File) error {
	n, columns := data.Dims()
	options := writeOptions(numbered("x", columns), 0)
	options.Extra = []string{"class"}
	matrix, err := dataio.NewMatrixWriter(rowFile, n, nil, options)
	if err != nil {
		return err
	}
	var alone *dataio.LabelWriter
	if classFile != nil {
		if alone, err = dataio.NewLabelWriter(classFile, dataio.Blank(n), writeOptions(options.Extra, 0)); err != nil {
			return err
		}
	}
	err = drawInOrder(s, data, func(first int, values []float32, classes []int32) error {
		if err := matrix.Append(values, classes); err != nil || alone == nil {
			return err
		}
		return alone.Store(0).Put(first, classes)
	})
	if err == nil && alone != nil {
		err = alone.Finish(s.ctx)
	}
	if err != nil {
		return err
	}
	return matrix.Finish()
}

// drawInOrder draws blocks of rows on all cores, and hands them to write one at a time.
func drawInOrder(s *session, data *synth.Data, write func(first int, values []float32, classes []int32) error) error {
	const blockValues = 1 << 18
	n, columns := data.Dims()
	size := blockValues / columns
	pool := parallel.New(s.ctx, 0)
	workers := make([]struct {
		scratch rows.Scratch
		block   rows.Block
		classes []int32
	}, pool.Threads())
	return pool.Ordered(parallel.BlockCount(n, size), func(worker, task int) (err error) {
		w, first := &workers[worker], task*size
		w.classes = kernel.Resize(w.classes, min(size, n-first))
		for i := range w.classes {
			w.classes[i] = data.Class(first + i)
		}
		w.block, err = data.Read(first, len(w.classes), &w.scratch)
		return err
	}, func(worker, task int) error {
		s.progress.set(stageWrite, int64(task*size), int64(n))
		return write(task*size, workers[worker].block.Float32, workers[worker].classes)
	})
}

// numbered returns the names prefix1, prefix2 and so on.
func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = prefix + strconv.Itoa(i+1)
	}
	return names
}
