package parquet_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/dataio/parquet"
	"github.com/ascfast/ascfast/rows"
)

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path string, options dataio.Options) (*dataio.Dataset, rows.Block) {
	t.Helper()
	options.Parquet = parquet.Format{}
	data, err := dataio.Open(t.Context(), []string{path}, options)
	check(t, err)
	t.Cleanup(func() { data.Close() })
	block, err := data.Source.Read(0, data.Rows(), new(rows.Scratch))
	check(t, err)
	return data, block
}

// writeLabels gives every row the label 4, and reads the file back.
func writeLabels(t *testing.T, data *dataio.Dataset) string {
	path := filepath.Join(t.TempDir(), "labels.parquet")
	out, err := dataio.Create(path)
	check(t, err)
	w, err := dataio.NewLabelWriter(out, data, dataio.WriteOptions{Extra: []string{"confidence"}, Parquet: parquet.Format{}})
	check(t, err)
	check(t, w.Store(0).Put(0, slices.Repeat([]int32{4}, data.Rows())), w.Finish(t.Context()), out.Commit())
	labels, err := dataio.ReadLabels(t.Context(), path, dataio.Options{Parquet: parquet.Format{}})
	check(t, err)
	return fmt.Sprint("{", labels.IDs, " ", labels.Values, " ", labels.Names, "}")
}

func TestFrameOfEveryType(t *testing.T) {
	data, block := read(t, "testdata/frame.parquet", dataio.Options{LabelColumn: "kind"})
	if got := fmt.Sprint(block.Float64); got != "[1.5 0.1 -1 4.294967295e+09 0.5 1 1.25 -2 NaN 2 0 1 0 -0.1 1.5 0.3 3 1 -2 1 3]" {
		t.Error(got)
	}
	if got := writeLabels(t, data); got != "{[2020-01-02 00:00:00 2020-01-03 00:00:00 2020-01-04 00:00:00] [0 0 0] [4]}" {
		t.Error(got)
	}
}

func TestListsWithGaps(t *testing.T) {
	data, block := read(t, "testdata/lists.parquet", dataio.Options{Missing: "drop"})
	if got := writeLabels(t, data); !slices.Equal(block.Float32, []float32{1, 2, 7, 8}) || data.Columns != nil || got != "{[10 11 12 13 14] [0 1 1 1 0] [4 -1]}" {
		t.Error(block, data.Columns, got)
	}
}

func TestBadFiles(t *testing.T) {
	frame, err := os.ReadFile("testdata/frame.parquet")
	check(t, err)
	for _, c := range []struct{ path, id, want string }{
		{"testdata/uneven.parquet", "", `row 3, column "embedding"`},
		{"testdata/lists.parquet", "none", "only feature"},
		{"-", "", "truncated"},
	} {
		_, err := dataio.Open(t.Context(), []string{c.path}, dataio.Options{Parquet: parquet.Format{}, IDColumn: c.id, Stdin: bytes.NewReader(frame[:len(frame)-9])})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", c.path, err, c.want)
		}
	}
}

func writeMatrix(t testing.TB, n, d int) (path string, names []string, values []float32) {
	for j := range d {
		names = append(names, fmt.Sprint("x", d-j))
	}
	values = make([]float32, n*d)
	classes := make([]int32, n)
	for i := range values {
		values[i], classes[i/d] = float32(i)/7, int32(i/d%3)
	}
	path = filepath.Join(t.TempDir(), "matrix.parquet")
	out, err := dataio.Create(path)
	check(t, err)
	w, err := dataio.NewMatrixWriter(out, n, nil, dataio.WriteOptions{Columns: names, Extra: []string{"class"}, Parquet: parquet.Format{}})
	check(t, err)
	check(t, w.Append(values, classes), w.Finish(), out.Commit())
	return path, names, values
}

func TestMatrixRoundTrip(t *testing.T) {
	path, names, values := writeMatrix(t, 80_000, 11)
	data, block := read(t, path, dataio.Options{LabelColumn: "class"})
	if !slices.Equal(block.Float32, values) || !slices.Equal(data.Columns, names) || !slices.Equal(data.ClassNames, []string{"0", "1", "2"}) {
		t.Error("wrong values, columns or classes", data.Columns, data.ClassNames)
	}
}

func BenchmarkOpen(b *testing.B) {
	path, _, values := writeMatrix(b, 100_000, 32)
	b.SetBytes(int64(4 * len(values)))
	for b.Loop() {
		data, err := dataio.Open(b.Context(), []string{path}, dataio.Options{Parquet: parquet.Format{}, DropColumns: []string{"class"}})
		check(b, err)
		data.Close()
	}
}
