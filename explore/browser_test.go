package explore

import (
	"context"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ascfast/ascfast/internal/show/page"
)

// inBrowser opens a page in headless Chromium, and runs one scenario of testdata/visitor.js on it.
func inBrowser(t *testing.T, content, scenario string) {
	browser := os.Getenv("ASCFAST_CHROMIUM")
	if browser == "" || testing.Short() {
		t.Skip("set ASCFAST_CHROMIUM to Chromium's command")
	}
	visitor, err := os.ReadFile("testdata/visitor.js")
	if err != nil {
		t.Fatal(err)
	}
	// Frames are rare in virtual time, so timers stand in for them.
	const prelude = `<script>requestAnimationFrame = f => setTimeout(() => f(performance.now()), 16); faults = []; onerror = e => faults.push(e)</script>`
	content = strings.Replace(content, "<body>", "<body>"+prelude, 1) + fmt.Sprintf("<script>%s\nvisit(%s)</script>", visitor, scenario)
	path := filepath.Join(t.TempDir(), "page.html")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := strings.Fields(`--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update
		--disable-sync --window-size=1200,800 --virtual-time-budget=20000 --dump-dom`)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, append(flags, "--user-data-dir="+t.TempDir(), "file://"+path)...).Output()
	verdict := regexp.MustCompile(`data-verdict="([^"]*)"`).FindSubmatch(dom)
	if err != nil || verdict == nil {
		t.Fatalf("the browser gave no verdict: %v", err)
	}
	if got := html.UnescapeString(string(verdict[1])); got != "passed" {
		t.Error(got)
	}
}

func TestPageInBrowser(t *testing.T) {
	c := nested(t, 3, 2, 200)
	c.Title, c.Name = "</title><b>title", func(row int) string { return fmt.Sprintf("</script><!--<img src=x>%d", row) }
	inBrowser(t, draw(t, HTML, c), "nestedClusters")
}

func TestPageOfThousandsOfClustersInBrowser(t *testing.T) {
	const k, dots = 2000, 100_000
	p := page.Page{Noun: "row", Levels: []page.Level{{Chosen: true}}}
	l := &p.Levels[0]
	for i := range dots {
		label := i % k
		p.X, p.Y = append(p.X, float64(label%50)+float64(i/k%7)/20), append(p.Y, float64(label/50)+float64(i/k/7)/20)
		p.Names, l.Labels = append(p.Names, fmt.Sprint("id", i)), append(l.Labels, int32(label))
		if i < k {
			l.Clusters = append(l.Clusters, page.Cluster{Size: dots / k, Colour: "#0072b2", Centre: i, Traits: []page.Trait{{Text: fmt.Sprintf("word%dx", i), Effect: 1}}})
		}
	}
	var out strings.Builder
	if err := p.Write(&out); err != nil {
		t.Fatal(err)
	}
	inBrowser(t, out.String(), "manyClusters")
}
