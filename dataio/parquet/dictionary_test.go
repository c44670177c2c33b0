package parquet_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/dataio/parquet"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// indexed encodes a table with dictionaries. Its columns have from one distinct
// value to all, runs of equal ones, and in some a null after the first pages.
func indexed(t *testing.T, n, d int, leaf library.Type, options ...library.WriterOption) (file []byte, values []float64) {
	group, random := library.Group{}, rand.New(rand.NewPCG(1, 2))
	for j := range d {
		group[fmt.Sprintf("x%03d", j)] = library.Optional(library.Encoded(library.Leaf(leaf), &library.RLEDictionary))
	}
	var out bytes.Buffer
	w := library.NewGenericWriter[any](&out, append(options, library.NewSchema("table", group), library.DataPageVersion(1))...)
	for i := range n {
		row := make(library.Row, d)
		for j := range row {
			x := float64(random.IntN(1<<(j%14))) / 4
			if i/40%3 == 1 {
				x = float64(j)
			}
			row[j] = library.DoubleValue(x).Level(0, 1, j)
			if leaf == library.FloatType {
				row[j] = library.FloatValue(float32(x)).Level(0, 1, j)
			}
			if j%5 == 4 && i == n-n/4 {
				x, row[j] = math.NaN(), library.NullValue().Level(0, 0, j)
			}
			values = append(values, x)
		}
		_, err := w.WriteRows([]library.Row{row})
		check(t, err)
	}
	check(t, w.Close())
	return out.Bytes(), values
}

func decode(t *testing.T, file []byte) (rows.Block, error) {
	data, err := dataio.Open(t.Context(), []string{"-"}, dataio.Options{Parquet: parquet.Format{}, Stdin: bytes.NewReader(file)})
	if err != nil {
		return rows.Block{}, err
	}
	t.Cleanup(func() { data.Close() })
	return data.Source.Read(0, data.Rows(), new(rows.Scratch))
}

func TestDictionaries(t *testing.T) {
	for name, c := range map[string]struct {
		n, d    int
		leaf    library.Type
		options []library.WriterOption
	}{
		"long pages":       {20_000, 15, library.FloatType, []library.WriterOption{library.Compression(&library.Snappy)}},
		"short pages":      {3000, 15, library.DoubleType, []library.WriterOption{library.PageBufferSize(1000), library.Compression(&library.Zstd)}},
		"given up":         {3000, 15, library.FloatType, []library.WriterOption{library.PageBufferSize(1000), library.DictionaryMaxBytes(500)}},
		"wide":             {1000, 83, library.FloatType, []library.WriterOption{library.MaxRowsPerRowGroup(700)}},
		"wide, in float64": {1000, 83, library.DoubleType, []library.WriterOption{library.MaxRowsPerRowGroup(300)}},
	} {
		file, want := indexed(t, c.n, c.d, c.leaf, c.options...)
		block, err := decode(t, file)
		check(t, err)
		for i, x := range want {
			if got := block.At(i); got != x && !(math.IsNaN(got) && math.IsNaN(x)) {
				t.Fatalf("%s: row %d, column %d is %v, want %v", name, i/c.d, i%c.d, got, x)
			}
		}
	}
}

func TestDamagedDictionaries(t *testing.T) {
	file, _ := indexed(t, 200, 4, library.FloatType)
	refused := 0
	for at := 4; at < len(file)/2; at++ {
		broken := bytes.Clone(file)
		broken[at] ^= 0x55
		_, err := decode(t, broken)
		if _, crashed := errors.AsType[*parallel.PanicError](err); crashed {
			t.Fatalf("byte %d: %v", at, err)
		} else if err != nil {
			refused++
		}
	}
	if refused < len(file)/8 {
		t.Errorf("only %d of %d damaged files were refused, although the pages have checksums", refused, len(file)/2)
	}
}
