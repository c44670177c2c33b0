package arrow_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/dataio/arrow"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

var files = map[string]string{
	"testdata/frame.feather": "who [{[] false} {[] false} {[False True] false} {[a b] false} {[] true}] [1.5 1.25 1 1 86400 NaN -0.1 0 0 0 3.5 3 1 1 172800] []",
	"testdata/lists.arrows":  " [] [] [1 2 NaN NaN 5 NaN]",
}

func open(t testing.TB, content []byte) (*dataio.Dataset, error) {
	return dataio.Open(t.Context(), []string{"-"}, dataio.Options{Arrow: arrow.Format{}, Stdin: bytes.NewReader(content), Threads: 1})
}

func contentOf(t testing.TB, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestFilesAndStreams(t *testing.T) {
	for path, want := range files {
		content := contentOf(t, path)
		data, err := open(t, content)
		if err != nil {
			t.Fatal(err)
		}
		defer data.Close()
		block, err := data.Source.Read(0, data.Rows(), new(rows.Scratch))
		if got := fmt.Sprint(data.IDColumn, " ", data.Kinds, block.Float64, block.Float32); err != nil || got != want {
			t.Errorf("%s gives %s, %v", path, got, err)
		}
		if _, err := open(t, content[:len(content)-20]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("the start of %s gives %v", path, err)
		}
	}
}

func TestNoDamagedByteEndsTheProcess(t *testing.T) {
	for path := range files {
		content, refused := contentOf(t, path), 0
		for at := range content {
			broken := bytes.Clone(content)
			broken[at] ^= 0x55
			if _, err := (arrow.Format{}).Open(bytes.NewReader(broken), int64(len(broken))); err != nil {
				refused++
			}
		}
		if refused < len(content)/10 {
			t.Errorf("%s: only %d of %d damaged files were refused", path, refused, len(content))
		}
	}
}

func FuzzOpen(f *testing.F) {
	for path := range files {
		f.Add(contentOf(f, path))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		data, err := open(t, content)
		if crash, ok := errors.AsType[*parallel.PanicError](err); ok {
			t.Fatalf("%v\n%s", crash, crash.Stack)
		} else if err == nil {
			data.Close()
		}
	})
}
