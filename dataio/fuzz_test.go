package dataio

import (
	"bytes"
	"errors"
	"testing"

	"github.com/ascfast/ascfast/parallel"
)

// FuzzOpen feeds every parser. Whatever one accepts must be whole and writable.
func FuzzOpen(f *testing.F) {
	seeds := []string{cleanTable, "Title\n\n,0,1\n\"a\nb\",1,NA\n#c,2,3\n", "x;y\r1,5;2\r", "\"x\"\n\"1\" 2\n\"2\" 3\n", "1 1:2 3:4 # c\n0 qid:1 2:1 5:1\n",
		npy(">i2", true, "2, 2", []int16{1, 2, 3, 4}), "\x01\x00\x00\x00\x07\x01\x00\x00\x00\x08"}
	for _, file := range graphFiles() {
		seeds = append(seeds, file[0])
	}
	for _, seed := range seeds {
		f.Add([]byte(seed), uint8(0))
		f.Add([]byte(seed), uint8(1))
	}
	f.Fuzz(func(t *testing.T, content []byte, mode uint8) {
		read := Open
		if mode&1 != 0 {
			read = OpenGraph
		}
		data, err := read(t.Context(), []string{"-"}, Options{Stdin: bytes.NewReader(content), Threads: 1,
			Header: []string{"", "yes", "no", ""}[mode>>1&3], Missing: []string{"", "drop", "mean", ""}[mode>>3&3],
			Format: []string{"", "", "", "", "bvecs", "libsvm", "edges", "matrix"}[mode>>5]})
		if crash, ok := errors.AsType[*parallel.PanicError](err); ok {
			t.Fatalf("%v\n%s", crash, crash.Stack)
		}
		if err != nil {
			return
		}
		defer data.Close()
		if data.Rows() > 1<<16 {
			return
		}
		if data.Source != nil && mode>>5 != 4 {
			if n, d := data.Source.Dims(); len(valuesOf(t, data.Source)) != n*d || n*d == 0 {
				t.Errorf("the values do not fill %d × %d", n, d)
			}
		}
		labelled(t, data)
	})
}
