package ascfast_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// FuzzLoad mends the checksum, so that damage reaches the parser. Whatever loads must label a row or say why not.
func FuzzLoad(f *testing.F) {
	paths, _ := filepath.Glob("testdata/models/*.model")
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(content[:len(content)-4])
	}
	table := rows.Float64([]float64{0, 0, 1, 0, 2, 0, 50, 1, 51, 1, 52, 1}, 2)
	result, err := ascfast.Fit(f.Context(), table, 2, ascfast.Options{ColumnNames: []string{"x", "k"}, ColumnKinds: []rows.Kind{{}, {Levels: []string{"a", "b"}}}})
	var saved bytes.Buffer
	if err != nil || result.Model.Save(&saved) != nil {
		f.Fatal("no model: ", err)
	}
	f.Add(saved.Bytes()[:saved.Len()-4])
	f.Fuzz(func(t *testing.T, content []byte) {
		model, err := ascfast.Load(bytes.NewReader(binary.LittleEndian.AppendUint32(bytes.Clone(content), crc32.ChecksumIEEE(content))))
		if err == nil && model.Columns() < 1<<16 {
			_, err = model.PredictRow(make([]float64, model.Columns()))
		}
		if crash, ok := errors.AsType[*parallel.PanicError](err); ok {
			t.Fatalf("%v\n%s", crash, crash.Stack)
		}
	})
}
