package ascfast_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// releasedModels lists files that a release wrote. They are never written again: every later release must open them.
func releasedModels(t *testing.T) []string {
	paths, err := filepath.Glob("testdata/models/*.model")
	if err != nil || len(paths) == 0 {
		t.Fatal("no models: ", err)
	}
	return paths
}

func readFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestReleasedModelsPredictAsTheyDid(t *testing.T) {
	for _, path := range releasedModels(t) {
		var want struct {
			Names           []string
			Rows, Embedding []float32
			Labels          []int32
			// Version 1 has no Levels.
			Levels [][]int32
		}
		if err := json.Unmarshal(readFile(t, strings.TrimSuffix(path, "model")+"json"), &want); err != nil {
			t.Fatal(err)
		}
		model, err := ascfast.Load(bytes.NewReader(readFile(t, path)))
		if err != nil {
			t.Fatal(path, err)
		}
		data := rows.Float32(want.Rows, model.Columns())
		labels, err := model.Predict(t.Context(), data, ascfast.Runtime{})
		if err != nil || !slices.Equal(labels, want.Labels) || !slices.Equal(model.ColumnNames(), want.Names) {
			t.Errorf("%s: labels %v, names %q, error %v", path, labels, model.ColumnNames(), err)
		}
		embedding, err := model.Transform(t.Context(), data, ascfast.Runtime{})
		if err != nil || !slices.EqualFunc(embedding.Values, want.Embedding, func(a, b float32) bool { return max(a-b, b-a) < 1e-3*max(1, b, -b) }) {
			t.Errorf("%s: embedding %v, error %v", path, embedding.Values, err)
		}
		levels, err := model.PredictLevels(t.Context(), data, ascfast.Runtime{})
		if want.Levels == nil {
			want.Levels = [][]int32{want.Labels}
		}
		if err != nil || !slices.EqualFunc(levels, want.Levels, func(l ascfast.Level, labels []int32) bool { return slices.Equal(l.Labels, labels) }) {
			t.Errorf("%s: levels %v, error %v", path, levels, err)
		}
	}
}

func TestFilesThatAreNoSoundModelAreRefused(t *testing.T) {
	sound := readFile(t, releasedModels(t)[0])
	changed := func(at int, value byte) []byte { return slices.Concat(sound[:at], []byte{value}, sound[at+1:]) }
	for name, test := range map[string]struct {
		file []byte
		want error
	}{
		"empty":          {nil, ascfast.ErrNotModel},
		"a table":        {[]byte("x,y\n1,2\n3,4\n5,6\n7,8\n9,0\n"), ascfast.ErrNotModel},
		"newer":          {changed(8, 99), ascfast.ErrNewerModel},
		"half a header":  {sound[:12], ascfast.ErrDamagedModel},
		"cut short":      {sound[:len(sound)-1], ascfast.ErrDamagedModel},
		"a flipped byte": {changed(300, ^sound[300]), ascfast.ErrDamagedModel},
		"a huge size":    {changed(19, 0xff), ascfast.ErrDamagedModel},
	} {
		if _, err := ascfast.Load(bytes.NewReader(test.file)); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDamageUnderARightChecksumNeverCrashes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, path := range releasedModels(t) {
		sound := readFile(t, path)
		for range 1500 {
			file := slices.Clone(sound[:len(sound)-4])
			at := 20 + random.IntN(len(file)-20)
			file[at] = []byte{0, 1, 0x7f, 0xff, file[at] + 1}[random.IntN(5)]
			model, err := ascfast.Load(bytes.NewReader(binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))))
			if err != nil || model.Columns() > 1000 {
				continue
			}
			row := rows.Float32(slices.Repeat([]float32{1}, model.Columns()), model.Columns())
			all := ascfast.Outputs{Embedding: true, Confidence: true, Levels: true}
			err = model.Stream(t.Context(), row, ascfast.Runtime{Threads: 1}, all, func(ascfast.Batch) error { return nil })
			if _, crashed := errors.AsType[*parallel.PanicError](err); crashed {
				t.Errorf("%s with byte %d changed: %v", path, at, err)
			}
		}
	}
}
