package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/internal/explain/describe"
	"github.com/ascfast/ascfast/metrics"
)

// sayInput says what was read, so that a column taken for the wrong thing shows.
func (s *session) sayInput(data *dataio.Dataset, graph bool) {
	if graph {
		s.say("Read a graph of %s.", plural(data.InputRows(), "node"))
		return
	}
	_, columns := features(data).Dims()
	line := fmt.Sprintf("Read %s of %s", plural(data.InputRows(), "row"), plural(columns, "column"))
	if data.Sparse != nil {
		line += " with " + plural(len(data.Sparse.Values), "stored value")
	}
	if data.Columns != nil {
		line += ": " + list(data.Columns, 24)
	}
	if data.IDColumn != "" {
		line += "; ids from " + data.IDColumn
	}
	s.say("%s.", line)
	s.sayKinds(data)
}

func (s *session) sayClusters(reports []report, options ascfast.Options, elapsed time.Duration) {
	if first := reports[0]; len(reports) == 1 {
		verb := "Found"
		if first.Evidence != nil {
			verb = "Chose"
		}
		s.say("%s %s in %s (%s).", verb, plural(first.K, "cluster"), seconds(elapsed), listSettings(first.Settings))
		s.say("Sizes: %s.", listSizes(first.Sizes, first.Outliers))
		s.sayDescriptions(first.Clusters)
		s.sayLevels(first.Result, options)
		s.sayScores(first.Metrics)
	} else {
		s.say("Clustered %d ways in %s (%s).", len(reports), seconds(elapsed), listSettings(first.Settings))
		for _, r := range reports {
			s.say("Sizes of %s%s: %s.", plural(r.K, "cluster"), supportOf(r.Result), listSizes(r.Sizes, r.Outliers))
			s.sayScores(r.Metrics)
		}
	}
	var notes, warnings []string
	for _, r := range reports {
		notes, warnings = appendNew(notes, r.Notes), appendNew(warnings, r.Warnings)
	}
	s.remark(notes, warnings)
}

func (s *session) sayScores(m *metrics.Scores) {
	if m != nil {
		s.say("Against the classes: NMI %.3f, ARI %.3f, purity %.3f, accuracy %.3f.", m.NMI, m.ARI, m.Purity, m.Accuracy)
	}
}

func listSettings(settings ascfast.Settings) string {
	parts := []string{string(settings.Method), "", "", settings.Backend, settings.SIMD, plural(settings.Threads, "thread")}
	if settings.Anchors > 0 {
		parts[1] = plural(settings.Anchors, "anchor")
	}
	if settings.Sigma > 0 {
		parts[2] = fmt.Sprintf("sigma %.4g", settings.Sigma)
	}
	if settings.Metric != ascfast.Euclidean {
		parts = slices.Insert(parts, 1, string(settings.Metric))
	}
	if settings.Scale != "" && settings.Scale != ascfast.Unscaled {
		parts = slices.Insert(parts, 1, "scale "+string(settings.Scale))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "none" }), ", ")
}

func listSizes(sizes []int, outliers int) string {
	const shown = 12
	words := make([]string, len(sizes))
	for i, size := range sizes {
		words[i] = strconv.Itoa(size)
	}
	text := list(words, shown)
	if len(sizes) > shown {
		text += fmt.Sprintf(" (from %d to %d)", slices.Min(sizes), slices.Max(sizes))
	}
	if outliers > 0 {
		text += ", and " + plural(outliers, "outlier")
	}
	return text
}

// list joins at most limit words, leaving out the middle.
func list(words []string, limit int) string {
	if n := len(words); n > limit {
		words = slices.Concat(words[:limit/2], []string{"…"}, words[n-2:])
	}
	return strings.Join(words, ", ")
}

func appendNew(list, more []string) []string {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func seconds(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", max(1, d.Milliseconds()))
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func plural(n int, noun string) string { return describe.Plural(n, noun) }

func thousands(n int) string { return describe.Thousands(n) }
