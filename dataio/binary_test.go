package dataio

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

func converted[T store.Number](values []float64) []T {
	result := make([]T, len(values))
	for i, value := range values {
		result[i] = T(value)
	}
	return result
}

// openWithin opens files with next to no memory, as if they were huge.
func openWithin(t testing.TB, budget int64, options Options, paths ...string) *Dataset {
	t.Helper()
	data, err := newLoader(t.Context(), options, budget).load(paths, (*loader).finishFeatures)
	check(t, err)
	t.Cleanup(func() { data.Close() })
	return data
}

func TestEveryTypeAndOrderOfNPY(t *testing.T) {
	const n, d = 1000, 19
	want, byColumn := make([]float64, n*d), make([]float64, n*d)
	for i := range want {
		want[i] = float64(i * i % 127)
		byColumn[i%d*n+i/d] = want[i]
	}
	for fortran, v := range map[bool][]float64{false: want, true: byColumn} {
		for code, values := range map[string]any{"f4": converted[float32](v), "f8": v,
			"i1": converted[int8](v), "i2": converted[int16](v), "i4": converted[int32](v), "i8": converted[int64](v),
			"u1": converted[uint8](v), "u2": converted[uint16](v), "u4": converted[uint32](v), "u8": converted[uint64](v)} {
			for _, order := range []string{"<", ">"} {
				path := save(t, "x.npy", npy(order+code, fortran, "1000, 19", values))
				for _, budget := range []int64{0, memoryBudget} {
					if !slices.Equal(valuesOf(t, openWithin(t, budget, Options{}, path).Source), want) {
						t.Errorf("%s%s, Fortran order %t, budget %d: wrong values", order, code, fortran, budget)
					}
				}
			}
		}
	}
}

func TestSmallBinaryFiles(t *testing.T) {
	vectors := func(values ...any) (file []byte) {
		for _, row := range values {
			file = must(binary.Append(append(file, 2, 0, 0, 0), binary.LittleEndian, row))
		}
		return file
	}
	for name, c := range map[string]struct {
		content string
		want    []float64
	}{
		"half.npy":      {npy("<f2", false, "2, 2", []uint16{0x3c00, 0xc100, 1, 0xfc00}), []float64{1, -2.5, 0x1p-24, math.Inf(-1)}},
		"bool.npy":      {npy("|b1", false, "3,", []uint8{1, 0, 1}), []float64{1, 0, 1}},
		"signed.npy.gz": {gzipped(npy("|i1", false, "1L, 2L", []int8{-1, -128})), []float64{-1, -128}},
		"x.fvecs":       {string(vectors([]float32{1, 2}, []float32{3, 4.5})), []float64{1, 2, 3, 4.5}},
		"x.bvecs.gz":    {gzipped(string(vectors([]uint8{1, 2}, []uint8{3, 255}))), []float64{1, 2, 3, 255}},
	} {
		if got := valuesOf(t, open(t, Options{}, save(t, name, c.content)).Source); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v", name, got)
		}
	}
	uneven := vectors([]uint8{1, 2}, []uint8{3, 4})
	uneven[6] = 9
	data := open(t, Options{}, save(t, "x.bvecs", uneven))
	_, err := data.Source.Read(0, 2, new(rows.Scratch))
	wantError(t, data.Locate(err), "x.bvecs, row 2", "9 values")
	_, err = Open(t.Context(), []string{save(t, "x.bvecs", uneven[:9])}, Options{})
	wantError(t, err, "truncated")
}

func TestBadNPY(t *testing.T) {
	four := []float32{1, 2, 3, 4}
	for content, word := range map[string]string{
		npy("<f4", false, "3, 2", four):                   "truncated",
		npy("<f4", false, "1, 2", four):                   "follow the array",
		npy("<f4", false, "1000000000000, 1000", four):    "truncated",
		npy("<f4", false, "4611686018427387904, 4", four): "damaged",
		npy("<f4", false, "-2, -2", four):                 "damaged",
		npy("<f4", false, "1, 2, 2", four):                "reshape",
		npy("<f4", false, "0, 2", four[:0]):               "empty",
		npy("<c8", false, "2,", four):                     "real number",
		npy("|O", false, "2,", four):                      "real number",
		npy("<U2", false, "2,", four):                     "text",
		npy("<f4", false, "2, 2", four)[:20]:              "cut short",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff{}":             "cut short",
		"x,y\n1,2\n":                                      "damaged",
	} {
		_, err := Open(t.Context(), []string{save(t, "bad.npy", content)}, Options{})
		wantError(t, err, "bad.npy", word)
	}
}

func TestColumnsOfAnArrayGoByNumber(t *testing.T) {
	path := save(t, "x.npy", npy("<f8", false, "3, 6", []float64{
		7, 1, 0, 2, 5, 0.5,
		8, math.NaN(), 0, 4, 6, 1,
		9, 5, 0, 6, 5, 2}))
	data := open(t, Options{IDColumn: "1", DropColumns: []string{"3"}, LabelColumn: "5", WeightColumn: "6", Missing: "drop"}, path)
	block := must(data.Source.Read(0, 2, new(rows.Scratch)))
	if !slices.Equal(block.Float64, []float64{1, 2, 5, 6}) || !slices.Equal(block.Weights, []float64{0.5, 2}) || !slices.Equal(data.ClassNames, []string{"5", "6"}) {
		t.Errorf("%+v, classes %v", block, data.ClassNames)
	}
	if got := labelled(t, data); got != "id,cluster\n7,0\n8,-1\n9,1\n" {
		t.Error(got)
	}
	wantError(t, data.Locate(&rows.Error{Row: 1, Column: 1, Err: rows.ErrNotFinite}), "x.npy, row 3, column 4", "--missing")
}

func TestAFileThatShrinksIsAnError(t *testing.T) {
	path := save(t, "x.npy", npy("<f4", false, "100000, 2", make([]float32, 200_000)))
	data := open(t, Options{}, path)
	check(t, os.Truncate(path, 4096))
	err := parallel.New(t.Context(), 1).Try(1, func(_, _ int) error {
		block, err := data.Source.Read(90_000, 100, new(rows.Scratch))
		if err == nil && block.At(0) != 0 {
			t.Error("a value came from nowhere")
		}
		return err
	})
	if !errors.Is(data.Locate(err), ErrChanged) {
		t.Errorf("reading gives %v", err)
	}
	w := must(NewLabelWriter(Stream(new(strings.Builder)), data, WriteOptions{}))
	if err := w.Finish(t.Context()); !errors.Is(err, ErrChanged) {
		t.Errorf("writing gives %v", err)
	}
}
