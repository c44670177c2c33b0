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
	seeds = append(seeds, "k,d,f\na,2024-01-31,True\n,,\na,1/2/24 9:30,false\nb,,True\n", "id,v\n1,\"[1, 2]\"\n2,[np.float32(3) 4]\n", "2 2\n\" 1.5 2\n# 3 4\n",
		"@relation r\n@attribute x real\n@attribute 'k' {a,b}\n@data\n1,'a'\n{0 2}\n", "gene1\tgene2\na\tb\n", "% bip\n1 1 1 1500000000\n", "3 2 1\n2 1\n1 1 3 4\n2 4\n", workbook(sheetWithAGap))
	for _, file := range graphFiles() {
		seeds = append(seeds, file[0])
	}
	for _, seed := range seeds {
		for _, mode := range []uint8{0, 1, 8} {
			f.Add([]byte(seed), mode, false)
			f.Add([]byte(seed), mode, true)
		}
	}
	f.Fuzz(func(t *testing.T, content []byte, mode uint8, turned bool) {
		read := Open
		if mode&1 != 0 {
			if read = OpenGraph; turned {
				read = OpenDistances
			}
		}
		data, err := read(t.Context(), []string{"-"}, Options{Stdin: bytes.NewReader(content), Threads: 1, Transpose: turned && mode&1 == 0,
			Header: []string{"", "yes", "no", ""}[mode>>1&3], Missing: []string{"", "drop", "mean", ""}[mode>>3&3],
			Format: []string{"", "", "metis", "adjlist", "bvecs", "libsvm", "edges", "matrix"}[mode>>5]})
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

func FuzzDeltaLog(f *testing.F) {
	f.Add(`{"metaData":{"partitionColumns":["n"]}}{"add":{"path":"a","partitionValues":{"n":"1"}}}{"remove":{"path":"b"}}`)
	f.Fuzz(func(t *testing.T, commit string) {
		data, err := Open(t.Context(), []string{folderOf(t, map[string]string{"a": cleanTable, "_delta_log/00000000000000000000.json": commit})}, Options{Threads: 1})
		if crash, ok := errors.AsType[*parallel.PanicError](err); ok {
			t.Fatalf("%v\n%s", crash, crash.Stack)
		} else if err == nil {
			data.Close()
		}
	})
}
