package dataio

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func folderOf(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return folder
}

func TestPartitionsAreColumns(t *testing.T) {
	folder := folderOf(t, map[string]string{"k=b%2Fc/n=10/0.csv": "x\n1.5\n2.5\n", "k=a/n=2/0.csv": "x\n3.5\n", "k=empty/_SUCCESS": ""})
	if got := tableOf(t, open(t, Options{}, folder)); got != "[x k n] [{[] false} {[a b/c] false} {[] false}] [3.5 0 2 1.5 1 10 2.5 1 10]" {
		t.Error(got)
	}
}

func TestDeltaTableHasOnlyItsCurrentFiles(t *testing.T) {
	const first, second = "_delta_log/00000000000000000000.json", "_delta_log/00000000000000000001.json"
	files := map[string]string{"old": "x\n1.5\n", "a b/new": "x\n2.5\n",
		first:  `{"metaData":{"partitionColumns":["n"]}}` + "\n" + `{"add":{"path":"old","partitionValues":{"n":"1"}}}`,
		second: `{"add":{"path":"a%20b/new","partitionValues":{"n":"7"}}}` + "\n" + `{"remove":{"path":"old"}}`}
	if got := tableOf(t, open(t, Options{}, folderOf(t, files))); got != "[x n] [] [2.5 7]" {
		t.Error(got)
	}
	files[second] = `{"add":{"path":"old","deletionVector":{}}}`
	_, err := Open(t.Context(), []string{folderOf(t, files)}, Options{})
	wantError(t, err, "Delta", "deletion vectors")
	delete(files, first)
	_, err = Open(t.Context(), []string{folderOf(t, files)}, Options{})
	wantError(t, err, "Delta", "lacks")
}

func TestTranspose(t *testing.T) {
	table := save(t, "t.csv", "gene,a,b,c\nx,1.5,-3,5\ny,2,4.25,6\n")
	data := open(t, Options{Transpose: true, Columns: []string{"y", "x"}}, table)
	if got := tableOf(t, data) + idsIn(labelled(t, data)); got != "[y x] [] [2 1.5 4.25 -3 6 5]a b c" {
		t.Error(got)
	}
	if got := tableOf(t, open(t, Options{Transpose: true}, save(t, "t.csv", "a\n1.5\n2\n"))); got != "[] [] [1.5 2]" {
		t.Error(got)
	}
	folder := folderOf(t, map[string]string{"matrix.mtx": "%%MatrixMarket matrix coordinate integer general\n2 3 1\n1 3 7\n",
		"barcodes.tsv.gz": gzipped("a\nb\nc\n"), "features.tsv": "E1\tx\nE2\ty\n"})
	data = open(t, Options{Transpose: true}, folder)
	if got := fmt.Sprint(data.Columns, dense(t, data.Sparse), idsIn(labelled(t, data))); got != "[x y] [0 0 0 0 7 0]a b c" {
		t.Error(got)
	}
	_, err := Open(t.Context(), []string{folder}, Options{})
	wantError(t, err, "--transpose")
}
