package parquet_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/dataio/parquet"
	"github.com/ascfast/ascfast/parallel"
)

func TestIDsAndValuesOfFrames(t *testing.T) {
	for name, want := range map[string]string{
		"range":   "[1.5 2.5 3.5] [50 52 54]",
		"levels":  "[1.5 2.5 3.5] [a|1 a|2 b|1]",
		"bare":    "[1.5 2.5 3.5] [7 9 8]",
		"decimal": "[1.5 2.5 3.5] [100000000000000000000 100000000000000000001 100000000000000000002]",
		"int96":   "[1.5 86400 2.5 0 3.5 1.578096e+09] [1970-01-02 00:00:00 1970-01-01 00:00:00 2020-01-04 00:00:00]",
		"vectors": "[0 0 7 4 5 6] []",
		"nulls":   "[NaN 2.5] []",
	} {
		data, block := read(t, "testdata/"+name+".parquet", dataio.Options{})
		if got := fmt.Sprint(block.Float64, " ", writeLabels(t, data)[1:]); !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s, want %s", name, got, want)
		}
	}
}

func TestKindsOfAFrame(t *testing.T) {
	data, _ := read(t, "testdata/frame.parquet", dataio.Options{IDColumn: "none"})
	if got := fmt.Sprint(data.Kinds[5:]); got != "[{[False True] false} {[] false} {[a b] false} {[] true}]" {
		t.Error(got)
	}
	// A model of plain numbers takes flags as 0 and 1.
	data, block := read(t, "testdata/frame.parquet", dataio.Options{Columns: []string{"flag"}, Width: 1})
	if got := fmt.Sprint(data.Kinds, block.Float32); got != "[] [1 0 1]" {
		t.Error(got)
	}
}

func TestDifferencesWiderThanTheirType(t *testing.T) {
	data, block := read(t, "testdata/unsigned.parquet", dataio.Options{})
	for i := range int64(data.Rows()) {
		if u, s := int64(block.Float64[2*i]), int64(block.Float64[2*i+1]); u != 4e9-i*i*97771%4e9 || s != i%2*4e9-2e9+i {
			t.Fatalf("row %d is %d, %d", i, u, s)
		}
	}
}

func TestSparseVectorsAndEdges(t *testing.T) {
	options := dataio.Options{Parquet: parquet.Format{}}
	vectors, err := dataio.Open(t.Context(), []string{"testdata/sparse.parquet", "testdata/sparse.parquet"}, options)
	check(t, err)
	edges, err := dataio.OpenGraph(t.Context(), []string{"testdata/edges.parquet"}, options)
	check(t, err)
	if got := fmt.Sprint(*vectors.Sparse, *edges.Graph); got != "{4 5000 [0 1 1 2 2] [2 2] [7 7]} {3 3 [0 1 2 3] [1 2 1] [2 0.5 3]}" {
		t.Error(got)
	}
}

func FuzzOpen(f *testing.F) {
	paths, err := filepath.Glob("testdata/*.parquet")
	check(f, err)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		check(f, err)
		f.Add(content, strings.Contains(path, "edges"))
	}
	f.Fuzz(func(t *testing.T, content []byte, graph bool) {
		open := dataio.Open
		if graph {
			open = dataio.OpenGraph
		}
		data, err := open(t.Context(), []string{"-"}, dataio.Options{Parquet: parquet.Format{}, Stdin: bytes.NewReader(content), Threads: 1})
		if crash, ok := errors.AsType[*parallel.PanicError](err); ok {
			t.Fatalf("%v\n%s", crash, crash.Stack)
		} else if err == nil {
			data.Close()
		}
	})
}
