package command

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/ascfast/ascfast"

// layers lists packages from the bottom up. Each may depend only on those of
// earlier lines. A package that is not listed is bound through those that are.
var layers = [][]string{
	{"/parallel", "/internal/simd", "/internal/machine/openblas", "/internal/modelfile", "/internal/machine/heap", "/internal/machine/pages", "/internal/setting"},
	{"/internal/machine/linalg", "/sparse", "/kernel"},
	{"/rows", "/eigen", "/internal/kmeans", "/lae"},
	{"/metrics", "/internal/show/plot", "/dataio", "/internal/frame/sample", "/internal/lab/synth", "/internal/work", "/internal/graph"},
	{"/internal/method/anchor", "/dataio/parquet", "/internal/frame"},
	{"/internal/assign", "/internal/cut"},
	{"/internal/method"},
	{"/internal/shard", "/internal/explain/atlas", "/internal/explain/describe"},
	{""},
	{"/explore", "/segment", "/speech", "/query"},
	{"/internal/command"},
	{"/cmd/ascfast", "/cmd/libascfast"},
}

// dependencies returns all that each package of the module links. The test lives
// here because the command links nearly all of them, so a cached result is never stale.
func dependencies(t *testing.T) map[string][]string {
	listing, err := exec.Command("go", "list", "-e", "-tags", "openblas", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	deps := map[string][]string{}
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		deps[names[0]] = names[1:]
	}
	return deps
}

func TestLayers(t *testing.T) {
	deps := dependencies(t)
	for level, layer := range layers {
		for _, name := range layer {
			if _, found := deps[module+name]; !found {
				t.Errorf("there is no package %s", module+name)
			}
			for _, other := range slices.Concat(layers[level:]...) {
				if slices.Contains(deps[module+name], module+other) {
					t.Errorf("%s depends on %s, which is not below it", module+name, module+other)
				}
			}
		}
	}
	for name, unwanted := range map[string][]string{
		"":        {module + "/dataio", module + "/internal/show/plot", module + "/internal/machine/heap", "net/http", "github.com/spf13/pflag"},
		"/dataio": {"github.com/parquet-go/parquet-go"},
	} {
		if len(deps[module+name]) == 0 {
			t.Errorf("go list gave nothing for %s", module+name)
		}
		for _, other := range unwanted {
			if !slices.Contains(deps[module+"/cmd/ascfast"], other) && other != "net/http" {
				t.Errorf("%s is no package that the command links, so nothing is checked", other)
			}
			if slices.Contains(deps[module+name], other) {
				t.Errorf("importers of %s would link %s", module+name, other)
			}
		}
	}
}
