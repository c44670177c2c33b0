package dataio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/rows"
)

// A table of many chunks, with line breaks inside quotes and long gaps, must
// read the same at any thread count, in memory and spooled.
func TestLargeTableRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var (
		file, output strings.Builder
		values       []float64
		classes      []int32
	)
	file.WriteString("name,x,y,class\n")
	output.WriteString("id,cluster\n")
	for i := range 40_000 {
		id, x, y := fmt.Sprintf("\"row\n\"\"%d\"\",\"", i), float64(i), float64(i)
		if i > 9000 {
			x = random.NormFloat64()
		}
		if i > 2 && (random.IntN(9) == 0 || i/3000 == 5 || i > 39_990) {
			fmt.Fprintf(&file, "%s,NA,1,c0\n", id)
			fmt.Fprintf(&output, "%s,-1\n", id)
			continue
		}
		fmt.Fprintf(&file, "%s,%v,%v,c%d\n", id, x, y, i%3)
		fmt.Fprintf(&output, "%s,%d\n", id, len(classes))
		values, classes = append(values, x, y), append(classes, int32(i%3))
	}
	path := save(t, "large.csv", file.String())
	for threads, budget := range map[int]int64{1: memoryBudget, 2: 0, 7: 300_000} {
		var done, total int64
		data := openWithin(t, budget, Options{LabelColumn: "CLASS", Missing: "drop", Threads: threads, Progress: func(d, t int64) { done, total = d, t }}, path)
		got := make([]int32, data.Rows())
		check(t, data.Classes(0, got))
		if !slices.Equal(valuesOf(t, data.Source), values) || !slices.Equal(got, classes) || labelled(t, data) != output.String() {
			t.Errorf("%d threads, budget %d: wrong values, classes or output", threads, budget)
		}
		if total != int64(file.Len()) || done < total-512 {
			t.Errorf("progress ends at %d of %d", done, total)
		}
	}
	_, err := Open(t.Context(), []string{save(t, "late.csv", file.String()+"z,1,oops,c0\n")}, Options{LabelColumn: "class", Missing: "drop"})
	wantError(t, err, `row 40001 (line 80002), column "y"`)
}

func TestMissingMean(t *testing.T) {
	data := open(t, Options{Missing: "mean"}, save(t, "x.csv", "x,y\n1,\nNaN,4\n2,6\n"))
	if got := valuesOf(t, data.Source); !slices.Equal(got, []float64{1, 5, 1.5, 4, 2, 6}) {
		t.Error(got)
	}
	for missing, words := range map[string][]string{"mean": {`column "y"`, "--drop-columns"}, "drop": {"every row"}} {
		_, err := Open(t.Context(), []string{save(t, "x.csv", "x,y\n1,\n2,NA\n")}, Options{Missing: missing})
		wantError(t, err, words...)
	}
}

func TestColumnsOfAModel(t *testing.T) {
	model := Options{Columns: []string{"x", "y"}}
	for content, want := range map[string][]float64{"note,Y,kind,X\na,2,k,1\nb,4,k,3\n": {1, 2, 3, 4}, "1,2\n3,4\n": {1, 2, 3, 4}} {
		if got := valuesOf(t, open(t, model, save(t, "new.csv", content)).Source); !slices.Equal(got, want) {
			t.Errorf("%q gives %v", content, got)
		}
	}
	for content, words := range map[string][]string{"x,z\n1,2\n": {`"y"`, `"z"`}, "x\n1\n": {`"y"`, "lacks"}, "1,2,3\n": {"3 feature columns", "has 2"}} {
		_, err := Open(t.Context(), []string{save(t, "new.csv", content)}, model)
		wantError(t, err, words...)
	}
}

func TestWrongOptions(t *testing.T) {
	for _, options := range []Options{{Header: "yes"}, {SkipLines: 1}, {Missing: "mean"}, {DropColumns: []string{"1"}}} {
		if _, err := Open(t.Context(), []string{save(t, "x.npz", graphFiles()["csr.npz"][0])}, options); !errors.Is(err, ErrOption) {
			t.Errorf("%+v gives %v for a sparse matrix", options, err)
		}
	}
	if _, err := OpenGraph(t.Context(), []string{save(t, "g.edges", "1 2\n")}, Options{DropColumns: []string{"1"}}); !errors.Is(err, ErrOption) {
		t.Errorf("dropping a node's column gives %v", err)
	}
	path := save(t, "x.csv", "x,y,y\n1,2,3\n")
	for _, options := range []Options{{LabelColumn: "z"}, {LabelColumn: "y"}, {LabelColumn: "4"}, {LabelColumn: "x", IDColumn: "x"},
		{Missing: "zero"}, {Delimiter: "ab"}, {Delimiter: "."}, {SkipLines: -1}, {Format: "xlsx"}, {Format: "parquet"}} {
		if _, err := Open(t.Context(), []string{path}, options); !errors.Is(err, ErrOption) {
			t.Errorf("%+v gives %v", options, err)
		}
	}
}

func TestFlagsSettleWhatIsAmbiguous(t *testing.T) {
	for _, c := range []struct {
		content string
		options Options
		want    []float64
	}{
		{"400,410,420\n.5,1,2\n", Options{Header: "yes"}, []float64{.5, 1, 2}},
		{"0,1\n.5,1.5\n", Options{Header: "no"}, []float64{0, 1, .5, 1.5}},
		{"x\ty\n1,234\t5\n", Options{Decimal: "."}, []float64{1234, 5}},
		{"x\ty\n1,234\t5\n", Options{Decimal: ","}, []float64{1.234, 5}},
		{"x\n1,5\n7,25\n", Options{Delimiter: ";"}, []float64{1.5, 7.25}},
		{"9,9\n8,8\n1,2\n", Options{SkipLines: 2}, []float64{1, 2}},
		{"id,x\n4,5\n6,7\n", Options{IDColumn: "none"}, []float64{4, 5, 6, 7}},
	} {
		if got := valuesOf(t, open(t, c.options, save(t, "x.csv", c.content)).Source); !slices.Equal(got, c.want) {
			t.Errorf("%q gives %v", c.content, got)
		}
	}
}

func TestAFolderOfShards(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{"part-1.csv": "x,y\n1,2\n", "part-2.csv.gz": gzipped("y;x\n4;3\n"), "part-3.csv": "x,y\n",
		"part-4.csv": "5,6\n", "part-10.npy": npy("<f4", false, "2, 2", []float32{7, 8, 9, 10}), "_SUCCESS": "done", ".crc": "x"} {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
	}
	data := open(t, Options{}, folder)
	if got := valuesOf(t, data.Source); !slices.Equal(got, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}) {
		t.Error(got)
	}
	wantError(t, data.Locate(&rows.Error{Row: 4, Column: 1, Err: rows.ErrNotFinite}), `part-10.npy, row 2, column "y"`)
	for content, word := range map[string]string{"x,y,z\n1,2,3\n": `"z"`, "id,x,y\na,1,2\nb,1,2\n": "--id-column", "0 1:1 2:1\n": "mix"} {
		_, err := Open(t.Context(), []string{folder, save(t, "odd.txt", content)}, Options{})
		wantError(t, err, "odd.txt", word)
	}
}

func TestCancellingEndsABlockedRead(t *testing.T) {
	stdin, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		must(w.Write([]byte(strings.Repeat("1,2\n", 100_000))))
		cancel()
	}()
	if _, err := Open(ctx, []string{"-"}, Options{Stdin: stdin}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestReadLabels(t *testing.T) {
	for content, want := range map[string]string{
		"cluster\n3\n1\n3\n":                              "[] [0 1 0] [3 1]",
		"0.0\n1\n0\n":                                     "[] [0 1 0] [0 1]",
		"grey soil\nred soil\ngrey soil\n":                "[] [0 1 0] [grey soil red soil]",
		"id,cluster,confidence\n\"'=a\",2,.5\nb,-1,NaN\n": "[=a b] [0 1] [2 -1]",
		"x,class,y\n.5,a,1\n.5,,2\n.7,a,2\n":              "[] [0 -1 0] [a]",
		"Details,Values\nid,cluster\n4,1\n5,0\n":          "[4 5] [0 1] [1 0]",
		"7 1\n9 1\n8 4\n":                                 "[7 9 8] [0 0 1] [1 4]",
		npy("<i8", false, "2,", []int64{5, 6}):            "[] [0 1] [5 6]",
		npy("<U2", false, "2,", []rune("aé"+"b\x00")):     "[] [0 1] [aé b]",
	} {
		labels, err := ReadLabels(t.Context(), save(t, "labels", content), Options{})
		check(t, err)
		if got := fmt.Sprint(labels.IDs, labels.Values, labels.Names); got != want {
			t.Errorf("%q gives %s, want %s", content, got, want)
		}
	}
}

func TestTextThatShrinksIsAnError(t *testing.T) {
	path := save(t, "x.csv", strings.Repeat("1,2\n", 500_000))
	_, err := Open(t.Context(), []string{path}, Options{Progress: func(_, _ int64) { check(t, os.Truncate(path, 400_000)) }})
	if !errors.Is(err, ErrChanged) {
		t.Error(err)
	}
}
