package dataio

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// graphOf returns a graph's ids and matrix as text.
func graphOf(t *testing.T, data *Dataset) string {
	t.Helper()
	defer data.Close()
	return fmt.Sprint(must(data.ids.all()), dense(t, data.Graph))
}

func TestEdgesMeanWhatTheFileSays(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		options Options
		want    string
	}{
		"header.txt":  {"gene1\tgene2\ng\th\n", Options{}, "[g h] [0 1 0 0]"},
		"marked.txt":  {"#node1\tnode2\ng\th\n", Options{}, "[g h] [0 1 0 0]"},
		"tags.txt":    {"# Two tags\n#a #b\n#b #a\n", Options{}, "[#a #b] [0 1 1 0]"},
		"times.txt":   {"1 2 1500000000\n", Options{}, "[1 2] [0 1 0 0]"},
		"volumes.txt": {"1 2 1500000000\n", Options{WeightColumn: "3"}, "[1 2] [0 1.5e+09 0 0]"},
		"key.txt":     {"1 2 {'weight': 2, 'flow': 3}\n", Options{WeightColumn: "flow"}, "[1 2] [0 3 0 0]"},
		"out.bip":     {"% bip unweighted\n% 2 2 1\n1 1\n2 1\n", Options{}, "[left:1 left:2 right:1] [0 0 1 0 0 1 0 0 0]"},
		"ratings.csv": {"userId,movieId,rating\n1,1,4\n", Options{}, "[left:1 right:1] [0 4 0 0]"},
		"sides.txt":   {"9 5\n", Options{Bipartite: true}, "[9 5] [0 1 0 0]"},
		"g.graph":     {"% note\n3 1 011\n7 3 2\n7\n7 1 2\n", Options{}, "[1 2 3] [0 0 2 0 0 0 2 0 0]"},
		"whole.npy":   {npy("<i4", false, "3,2", []int32{4, 7, 7, 4, 4, 7}), Options{}, "[4 7] [0 2 1 0]"},
		"floats.npy":  {npy("<f8", false, "1,3", []float64{4, 7, 0.5}), Options{Format: "edges"}, "[4 7] [0 0.5 0 0]"},
		"g.adjlist":   {"# note\nb a\nc\n", Options{}, "[b a c] [0 1 0 0 0 0 0 0 0]"},
	} {
		data, err := OpenGraph(t.Context(), []string{save(t, name, c.content)}, c.options)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := graphOf(t, data); got != c.want {
			t.Errorf("%s gives %s, want %s", name, got, c.want)
		}
	}
}

func TestTheWholeGraphTellsAHeaderFromALonePair(t *testing.T) {
	var numbered, named strings.Builder
	for i := range 150 {
		fmt.Fprintf(&numbered, "u%d\tu%d\n", i, (i+1)%150)
		fmt.Fprintf(&named, "%s\tann\n", strings.Repeat("x", i+1))
	}
	for content, nodes := range map[string]int{
		"follower\tfollowee\n" + numbered.String(): 150,
		"u900\tu901\n" + numbered.String():         152,
		"bob\teve\n" + named.String() + "eve\tx\n": 153,
		"bob\teve\n" + named.String():              0,
	} {
		data, err := OpenGraph(t.Context(), []string{save(t, "g.txt", content)}, Options{})
		if nodes == 0 {
			wantError(t, err, "--header")
		} else if err != nil || data.Rows() != nodes {
			t.Errorf("%.20q: %v, want %d nodes", content, err, nodes)
		}
	}
}

func TestDistancesAreNotSummed(t *testing.T) {
	data := must(OpenDistances(t.Context(), []string{save(t, "d.txt", "a b 3\na b 2\nb a 5\nb c 0\n")}, Options{}))
	if stored, got := len(data.Graph.Values), graphOf(t, data); stored != 4 || got != "[a b c] [0 2 0 2 0 0 0 0 0]" {
		t.Error(stored, got)
	}
}

func TestDistancesAndSimilaritiesAreToldApart(t *testing.T) {
	const n = 20
	files := func(value func(distance float64) float64) (matrix, pairs []string) {
		var square, list strings.Builder
		for i := range n {
			for j := range n {
				v := value(math.Abs(float64(i*i - j*j)))
				if fmt.Fprint(&square, v, " "); i < j {
					fmt.Fprintln(&list, i, j, v)
				}
			}
			square.WriteByte('\n')
		}
		return []string{save(t, "m.txt", square.String())}, []string{save(t, "p.txt", list.String())}
	}
	matrix, pairs := files(func(d float64) float64 { return d / 2 })
	_, err := OpenGraph(t.Context(), matrix, Options{})
	wantError(t, err, "--distances", "--format matrix")
	_, err = OpenGraph(t.Context(), pairs, Options{})
	wantError(t, err, "--distances", "--weight-column 3")
	must(OpenGraph(t.Context(), matrix, Options{Format: "matrix"})).Close()
	must(OpenGraph(t.Context(), pairs, Options{WeightColumn: "3"})).Close()
	must(OpenDistances(t.Context(), matrix, Options{})).Close()

	matrix, _ = files(func(d float64) float64 { return 1 / (1 + d) })
	_, err = OpenDistances(t.Context(), matrix, Options{})
	wantError(t, err, "--graph")
	// Similarities may have a diagonal of zeros too.
	matrix, pairs = files(func(d float64) float64 { return min(d, 1) / (1 + d) })
	must(OpenGraph(t.Context(), matrix, Options{})).Close()
	must(OpenGraph(t.Context(), pairs, Options{})).Close()
}
