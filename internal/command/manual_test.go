package command

import (
	"bytes"
	"errors"
	"image/jpeg"
	"image/png"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/ascfast/ascfast/internal/lab/scene"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	link      = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug = regexp.MustCompile(`[^\pL\pN _-]`)
)

// readAll returns the text of the files that match patterns from the project's root, by their paths.
func readAll(t *testing.T, patterns ...string) map[string]string {
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join("../..", pattern))
		if len(paths) == 0 {
			t.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = string(text)
		}
	}
	return texts
}

func manualPages(t *testing.T) map[string]string {
	return readAll(t, "*.md", "docs/*.md", "examples/*.md", "bench/*/*.md")
}

func blocksOf(page, language string) (blocks []string) {
	for _, match := range codeBlock.FindAllStringSubmatch(page, -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}

// runShell fails the test if a line of the script fails or warns.
func runShell(t *testing.T, dir, script string) {
	shell := exec.CommandContext(t.Context(), "sh", "-exc", script)
	shell.Dir, shell.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	if output, err := shell.CombinedOutput(); err != nil || bytes.Contains(output, []byte("Warning:")) {
		t.Fatalf("%v\n%s", err, output)
	}
}

// recipeInputs returns a folder with the files that the recipes start from.
func recipeInputs(t *testing.T) string {
	landscape, _ := scene.Landscape(400, 300)
	page, _ := scene.Page(200, 100)
	var photo, scan bytes.Buffer
	if err := errors.Join(jpeg.Encode(&photo, landscape, nil), png.Encode(&scan, page)); err != nil {
		t.Fatal(err)
	}
	dir, sounds := t.TempDir(), recordings()
	if err := writeFiles(dir, map[string][]byte{
		"photo.jpg": photo.Bytes(), "scan.png": scan.Bytes(),
		"interview.wav": sounds["mono.wav"], "meeting.wav": sounds["stereo.wav"],
		"speakers/man.wav": sounds["speakers/man/take/1.WAV"], "speakers/woman.wav": sounds["speakers/woman.wav"],
	}); err != nil {
		t.Fatal(err)
	}
	for _, script := range readAll(t, "internal/command/testdata/manual/inputs.sh") {
		runShell(t, dir, script)
	}
	return dir
}

func TestManualRecipesRun(t *testing.T) {
	if testing.Short() {
		t.Skip("some recipes have a million rows")
	}
	inputs := os.DirFS(recipeInputs(t))
	for path, page := range readAll(t, "README.md", "docs/*.md") {
		if recipes := blocksOf(page, "sh"); recipes != nil {
			t.Run(filepath.Base(path), func(t *testing.T) {
				dir := t.TempDir()
				if err := os.CopyFS(dir, inputs); err != nil {
					t.Fatal(err)
				}
				runShell(t, dir, strings.Join(recipes, ""))
			})
		}
	}
}

// A block of Go or C holds some lines, in order, of an example that the tests build and run.
func TestManualQuotesExamples(t *testing.T) {
	for language, examples := range map[string]map[string]string{
		"go": readAll(t, "*example*_test.go", "*/example_test.go"),
		"c":  readAll(t, "cmd/libascfast/example/*.c"),
	} {
		for path, page := range manualPages(t) {
			for _, block := range blocksOf(page, language) {
				pattern := "(?s)"
				for line := range strings.Lines(block) {
					pattern += `\t` + regexp.QuoteMeta(strings.TrimLeft(line, "\t")) + ".*"
				}
				if !slices.ContainsFunc(slices.Collect(maps.Values(examples)), regexp.MustCompile(pattern).MatchString) {
					t.Errorf("no example has these lines of %s:\n%s", path, block)
				}
			}
		}
	}
}

// A block under another name, such as bash, would pass for a recipe and never be run.
func TestManualBlocksAreOfKnownKinds(t *testing.T) {
	for path, page := range manualPages(t) {
		for _, match := range codeBlock.FindAllStringSubmatch(page, -1) {
			if !slices.Contains([]string{"", "sh", "sh setup", "python", "go", "c"}, match[1]) {
				t.Errorf("%s has a block of %q", path, match[1])
			}
		}
	}
}

func TestManualLinksResolve(t *testing.T) {
	pages := manualPages(t)
	for path, page := range pages {
		for _, match := range link.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
			target := path
			file, anchor, _ := strings.Cut(match[1], "#")
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s links to %s, which is not there", path, match[1])
			}
		}
	}
}

// anchorsOf returns the names that GitHub gives a page's headings.
func anchorsOf(page string) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryFlagIsInTheManual(t *testing.T) {
	manual := strings.Join(slices.Collect(maps.Values(readAll(t, "docs/*.md"))), "")
	for _, c := range commands {
		c.declared().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(manual, "`"+typed(flag)) {
				t.Errorf("docs/ lacks %s of %s", typed(flag), c.name)
			}
		})
	}
}
