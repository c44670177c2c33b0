package dataio

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/rows"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save[T string | []byte](t testing.TB, name string, content T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func open(t testing.TB, options Options, paths ...string) *Dataset {
	t.Helper()
	data, err := Open(t.Context(), paths, options)
	check(t, err)
	t.Cleanup(func() { data.Close() })
	return data
}

// valuesOf reads a source in blocks that straddle its stored pieces.
func valuesOf(t testing.TB, source rows.Source) (values []float64) {
	t.Helper()
	var scratch rows.Scratch
	n, _ := source.Dims()
	for first := 0; first < n; first += 777 {
		block, err := source.Read(first, min(777, n-first), &scratch)
		check(t, err)
		for i := range block.Len() {
			values = append(values, block.At(i))
		}
	}
	return values
}

// labelled returns the CSV in which each row's label is its place among those that were not dropped.
func labelled(t testing.TB, data *Dataset) string {
	t.Helper()
	var out strings.Builder
	w := must(NewLabelWriter(Stream(&out), data, WriteOptions{}))
	check(t, w.Store(0).Put(0, counting(data.Rows())))
	check(t, w.Finish(t.Context()))
	return out.String()
}

func counting(n int) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(i)
	}
	return values
}

func wantError(t testing.TB, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got the error %v, want one with %q", err, word)
			return
		}
	}
}

// npy returns a .npy file of any type, which may lie.
func npy(descr string, fortran bool, shape string, values any) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, map[bool]string{true: "True", false: "False"}[fortran], shape)
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	file := binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header)))
	return string(must(binary.Append(append(file, header...), order, values)))
}

// idsIn returns the ids of what labelled gives for three rows.
func idsIn(output string) string {
	return strings.NewReplacer("id,cluster\n", "", ",0\n", " ", ",1\n", " ", ",2\n", "").Replace(output)
}
