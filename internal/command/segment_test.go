package command

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ascfast/ascfast/internal/lab/scene"
)

// TestSegmentScripts gives its scripts landscape.png, page.png and the segment package's samples.
func TestSegmentScripts(t *testing.T) {
	landscape, _ := scene.Landscape(400, 300)
	page, _ := scene.Page(200, 100)
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/segment",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			for name, img := range map[string]image.Image{"landscape.png": landscape, "page.png": page} {
				file, err := os.Create(filepath.Join(env.WorkDir, name))
				if err != nil {
					return err
				}
				defer file.Close()
				if err := png.Encode(file, img); err != nil {
					return err
				}
			}
			return os.CopyFS(env.WorkDir, os.DirFS("../../segment/testdata"))
		},
	})
}
