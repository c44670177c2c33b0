package synth

import (
	"math/rand/v2"

	"github.com/ascfast/ascfast/rows"
)

// Data is a rows.Source whose rows have known classes.
type Data struct {
	n, columns, k int
	seed          uint64
	// lots lists each class as often as its share of the rows.
	lots []int32
	draw func(dst []float32, class int, rng *rand.Rand)
}

// newData returns data whose k classes are equally large. The caller sets draw.
func newData(n, columns, k int, seed uint64) *Data {
	lots := make([]int32, k)
	for class := range lots {
		lots[class] = int32(class)
	}
	return &Data{n: n, columns: columns, k: k, seed: mix(seed), lots: lots}
}

// Dims returns the size of the table.
func (d *Data) Dims() (rows, columns int) { return d.n, d.columns }

// K returns the number of classes.
func (d *Data) K() int { return d.k }

// Read draws the rows [first, first+count) as float32.
func (d *Data) Read(first, count int, scratch *rows.Scratch) (rows.Block, error) {
	values := scratch.Float32(count * d.columns)
	d.fill(values, first)
	return rows.Block{Float32: values}, nil
}

// Values returns all rows, one after another.
func (d *Data) Values() []float32 {
	values := make([]float32, d.n*d.columns)
	d.fill(values, 0)
	return values
}

// InMemory returns a source over Values, for runs that should not pay for the drawing.
func (d *Data) InMemory() rows.Source { return rows.Float32(d.Values(), d.columns) }

// Class returns the class of a row. Each round of rows deals out every lot
// once from a random start, so shares are exact but classes have no period.
func (d *Data) Class(row int) int32 {
	round := uint64(len(d.lots))
	start := mix(d.seed^uint64(row)/round) % round
	return d.lots[(start+uint64(row))%round]
}

// Classes returns the class of every row.
func (d *Data) Classes() []int32 {
	classes := make([]int32, d.n)
	for row := range classes {
		classes[row] = d.Class(row)
	}
	return classes
}

func (d *Data) fill(dst []float32, first int) {
	var state rand.PCG
	rng := rand.New(&state)
	for row := first; len(dst) > 0; row, dst = row+1, dst[d.columns:] {
		key := mix(d.seed + uint64(row))
		state.Seed(key, mix(key))
		d.draw(dst[:d.columns], int(d.Class(row)), rng)
	}
}

// layout returns the random numbers that place the classes.
func (d *Data) layout() *rand.Rand { return rand.New(rand.NewPCG(d.seed, 0)) }

// mix is the SplitMix64 finaliser: neighbouring inputs give unrelated outputs.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
