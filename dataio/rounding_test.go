package dataio

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/rows"
)

func TestSparseFilesKeepTheDigitsPastAnOffset(t *testing.T) {
	var svm, mtx strings.Builder
	mtx.WriteString("%%MatrixMarket matrix coordinate real general\n9 2 18\n")
	for i := range 9 {
		fmt.Fprintf(&svm, "1 0:1 1:%d\n", 1_700_000_000+i)
		fmt.Fprintf(&mtx, "%d 1 1\n%[1]d 2 %d\n", i+1, 1_700_000_000+i)
	}
	for name, content := range map[string]string{"a.svm": svm.String(), "a.mtx": mtx.String()} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		data, err := Open(t.Context(), []string{path, path}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		block, err := data.SparseRows().Read(0, 18, new(rows.Scratch))
		for i := 0; i < 18 && err == nil; i++ {
			if got := block.At(2*i + 1); got != float64(1_700_000_000+i%9) {
				t.Errorf("%s: row %d has %.0f", name, i, got)
			}
		}
		if err != nil {
			t.Error(err)
		}
		data.Close()
	}
}

func TestInt64ArraysKeepTheirLastDigits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.npy")
	if err := os.WriteFile(path, []byte(vector[int64]("<i8", 1<<60+3, -1<<60-5, 7)), 0o600); err != nil {
		t.Fatal(err)
	}
	data, err := Open(t.Context(), []string{path}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	block, err := data.Source.Read(0, 3, new(rows.Scratch))
	if err != nil || fmt.Sprint(block.Remainders) != "[3 -5 0]" || data.Warnings != nil {
		t.Errorf("the remainders are %v, with the warnings %q and the error %v", block.Remainders, data.Warnings, err)
	}
}
