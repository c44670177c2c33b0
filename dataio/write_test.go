package dataio

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/parallel"
)

func contentOf(path string) string { return string(must(os.ReadFile(path))) }

func TestAFileAppearsOnlyOnCommit(t *testing.T) {
	path := save(t, "out.csv", "old")
	check(t, os.Chmod(path, 0o600))
	alias := filepath.Join(t.TempDir(), "alias.csv")
	check(t, os.Symlink(path, alias))
	for _, commit := range []bool{false, true} {
		f := must(Create(alias))
		must(f.Write([]byte("new")))
		want := contentOf(path)
		if want != "old" {
			t.Error("the file changed before the commit")
		}
		if commit {
			check(t, f.Commit())
			want = "new"
		}
		f.Close()
		if contentOf(path) != want || len(must(os.ReadDir(filepath.Dir(path)))) != 1 || must(os.Stat(path)).Mode().Perm() != 0o600 || must(os.Readlink(alias)) != path {
			t.Errorf("commit %t: wrong content, mode or link, or litter", commit)
		}
	}
}

func TestOneFailureKeepsAllOutputsBack(t *testing.T) {
	folder := t.TempDir()
	good, bad := must(Create(filepath.Join(folder, "a"))), must(Create(filepath.Join(folder, "b")))
	bad.file.Close()
	_, err := bad.Write([]byte("x"))
	wantError(t, err, "cannot be written")
	if err := Commit(good, nil, bad); err == nil || len(must(os.ReadDir(folder))) > 0 {
		t.Errorf("got %v, and files may be left", err)
	}
}

func TestBadOutputsFailAtOnce(t *testing.T) {
	input, other := save(t, "in.csv", cleanTable), t.TempDir()
	check(t, os.Symlink(input, filepath.Join(other, "soft.csv")))
	check(t, os.Link(input, filepath.Join(other, "hard.csv")))
	for path, word := range map[string]string{input: "replace an input", filepath.Join(other, "soft.csv"): "replace an input",
		filepath.Join(other, "hard.csv"): "replace an input", other: "folder", filepath.Join(other, "no", "x.csv"): "create its folder"} {
		for _, given := range []string{input, filepath.Dir(input)} {
			_, err := Create(path, given)
			wantError(t, err, path, word)
		}
	}
	if !errors.Is(CheckFormat("x.xlsx"), ErrOption) || !SameFile(input, filepath.Join(other, "soft.csv")) || SameFile(os.DevNull, os.DevNull) {
		t.Error("a format or a pair of outputs is misjudged")
	}
}

func TestLabelsInAnyOrderAndFormat(t *testing.T) {
	const n, block = 300_001, 1777
	data, want := Blank(n), counting(n)
	for _, name := range []string{"l.npy", "l.csv", "l.tsv.gz", "l.txt.zst"} {
		path := filepath.Join(t.TempDir(), name)
		out := must(Create(path))
		w := must(NewLabelWriter(out, data, WriteOptions{}))
		check(t, w.Store(0).Put(5, make([]int32, 99_999)))
		order := rand.New(rand.NewPCG(5, 6)).Perm(parallel.BlockCount(n, block))
		check(t, parallel.New(t.Context(), 4).Try(len(order), func(_, task int) error {
			first := order[task] * block
			return w.Store(0).Put(first, want[first:min(n, first+block)])
		}))
		got := make([]int32, n)
		check(t, cmp.Or(w.Store(0).Get(0, got), w.Finish(t.Context()), out.Commit()))
		if !slices.Equal(got, want) || !slices.Equal(converted[int32](valuesOf(t, open(t, Options{}, path).Source)), want) {
			t.Errorf("%s: wrong labels", name)
		}
	}
}

func TestExtraColumnsAndMatricesStayAligned(t *testing.T) {
	data := open(t, Options{Missing: "drop"}, save(t, "x.csv", "id,x\na,NA\nb,1\nc,NA\nd,2\ne,NA\n"))
	var labels, matrix strings.Builder
	w := must(NewLabelWriter(Stream(&labels), data, WriteOptions{Columns: []string{"k2", "k30"}, Extra: []string{"confidence"}}))
	check(t, cmp.Or(w.Store(0).Put(0, []int32{0, 1}), w.Store(1).Put(0, []int32{29, 3}), w.PutExtra(0, 0, []float32{0.1, 1}), w.Finish(t.Context())))
	if want := "id,k2,k30,confidence\na,-1,-1,NaN\nb,0,29,0.1\nc,-1,-1,NaN\nd,1,3,1\ne,-1,-1,NaN\n"; labels.String() != want {
		t.Error(labels.String())
	}
	m := must(NewMatrixWriter(Stream(&matrix), 2, data, WriteOptions{Columns: []string{"u"}, Extra: []string{"class"}}))
	check(t, m.Append([]float32{0.5}, []int32{7}))
	wantError(t, m.Finish(), "only 1 of the 2")
	check(t, cmp.Or(m.Append([]float32{-2}, []int32{8}), m.Finish()))
	if want := "id,u,class\na,NaN,-1\nb,0.5,7\nc,NaN,-1\nd,-2,8\ne,NaN,-1\n"; matrix.String() != want {
		t.Error(matrix.String())
	}
}

func TestMatricesAsNPY(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.npy")
	out := must(Create(path))
	m := must(NewMatrixWriter(out, 2, nil, WriteOptions{Columns: []string{"x", "y", "z"}}))
	check(t, cmp.Or(m.Append([]float32{1, 2, 3, 4, 5, 6}, nil), m.Finish(), out.Commit()))
	var grid strings.Builder
	check(t, WriteGrid(&grid, []uint8{1, 2, 3, 4, 5, 6}, 3))
	for _, path := range []string{path, save(t, "grid.npy", grid.String())} {
		source := open(t, Options{}, path).Source
		if n, d := source.Dims(); n != 2 || d != 3 || !slices.Equal(valuesOf(t, source), []float64{1, 2, 3, 4, 5, 6}) {
			t.Errorf("%s: wrong matrix", path)
		}
	}
}
