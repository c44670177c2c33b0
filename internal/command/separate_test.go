package command

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ascfast/ascfast/internal/lab/voices"
)

func recordings() map[string][]byte {
	const rate = 8000
	man, woman, child := voices.Man(1).Say(rate, 3, 0), voices.Woman(1).Say(rate, 3, 0), voices.Speaker{Pitch: 300, Tract: 1.3}.Say(rate, 3, 0)
	wav := func(channels ...[]float32) []byte { return voices.WAV(rate, 16, false, channels...) }
	couple := voices.Mix(man, woman)
	return map[string][]byte{
		"mono.wav":   wav(couple),
		"short.wav":  wav(couple)[:44+4*rate],
		"dual.wav":   wav(couple, couple),
		"stereo.wav": wav(voices.Scaled(voices.Mix(couple, voices.Scaled(child, 0.2)), 0.5), voices.Scaled(voices.Mix(voices.Scaled(man, 0.2), woman, child), 0.5)),
		"silent.wav": wav(make([]float32, rate)),

		"speakers/man/take/1.WAV": wav(man),
		"speakers/man/._1.wav":    []byte("a file system's own notes"),
		"speakers/woman.wav":      wav(woman),
		"speakers/notes.txt":      nil,
	}
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func TestSeparateScripts(t *testing.T) {
	files := recordings()
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/separate",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return writeFiles(env.WorkDir, files)
		},
	})
}
