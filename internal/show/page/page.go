package page

import (
	_ "embed"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strings"
)

// MaxBytes bounds a page, unless the clusters of its chosen level alone need more.
const MaxBytes = 9_500_000

var (
	//go:embed page.html
	skeleton string
	//go:embed page.css
	style string
	//go:embed map.js
	mapScript string
	//go:embed page.js
	pageScript string
	//go:embed d3.min.js
	d3 string
	//go:embed d3.LICENSE
	d3Licence string
)

// Page is what is shown.
type Page struct {
	Title    string `json:"title"`
	Headline string `json:"headline"`
	// Noun is what a dot is, such as "row".
	Noun string `json:"noun"`
	// Axes name the coordinates, or are empty for a map.
	Axes [2]string `json:"axes"`
	// X, Y, Names and Confidence, which may be nil, have an entry for each dot.
	X          []float64 `json:"x"`
	Y          []float64 `json:"y"`
	Names      []string  `json:"names"`
	Confidence []float32 `json:"confidence"`
	// Levels nest, from coarse to fine.
	Levels []Level `json:"levels"`
}

// Level is one clustering of the dots.
type Level struct {
	Support float64 `json:"support"`
	Chosen  bool    `json:"chosen"`
	// Estimated says that the sizes come from a sample.
	Estimated bool `json:"estimated"`
	// Labels is each dot's cluster, or -1.
	Labels   []int32   `json:"-"`
	Clusters []Cluster `json:"clusters"`
}

// Cluster is what a click shows.
type Cluster struct {
	Size   int    `json:"size"`
	Colour string `json:"colour"`
	// Centre is the dot that bears the number, or -1.
	Centre  int     `json:"centre"`
	Caption string  `json:"caption,omitempty"`
	Inside  float64 `json:"inside,omitempty"`
	Traits  []Trait `json:"traits,omitempty"`
	// Columns head the values of the typical rows.
	Columns []string  `json:"columns,omitempty"`
	Typical []Typical `json:"typical,omitempty"`
}

// Trait is a way in which a cluster differs from the rest.
type Trait struct {
	Text   string  `json:"text"`
	Own    string  `json:"own"`
	Rest   string  `json:"rest"`
	Effect float64 `json:"effect"`
}

// Typical is a typical row.
type Typical struct {
	Dot    int      `json:"dot"`
	Values []string `json:"values,omitempty"`
}

// Write writes the page. Where it would pass [MaxBytes], texts are cut shorter and the finest levels are left out.
func (p Page) Write(w io.Writer) error {
	scripts := "/*\n" + d3Licence + "*/\n" + d3 + "\n" + mapScript + pageScript
	room := MaxBytes - len(skeleton) - len(style) - len(scripts)
	// The encoder escapes <, so no text can end the script element.
	var data []byte
	for letters := 256; data == nil || len(data) > room; letters /= 2 {
		var err error
		if data, err = json.Marshal(p.pack(letters)); err != nil {
			return err
		}
		if last := len(p.Levels) - 1; letters <= 32 && last > 0 && len(data) > room {
			if letters *= 2; p.Levels[last].Chosen {
				last--
			}
			p.Levels = slices.Delete(slices.Clone(p.Levels), last, last+1)
		} else if letters == 0 {
			break
		}
	}
	_, err := strings.NewReplacer("/*style*/", style, "/*data*/", string(data), "/*scripts*/", scripts).WriteString(w, skeleton)
	return err
}

// packed is a page as its script reads it.
type packed struct {
	Page
	// The dots' coordinates are in steps from an origin.
	Origin [2]float64 `json:"origin"`
	Step   [2]float64 `json:"step"`
	// Leaves is each dot's cluster at the finest level, and Parents each cluster's at the level before.
	Leaves  []int32   `json:"leaves"`
	Parents [][]int32 `json:"parents"`
}

// pack returns the page with texts of at most so many letters.
func (p Page) pack(letters int) packed {
	cut := func(text string) string {
		if len(text) > letters {
			if runes := []rune(text); len(runes) > letters {
				return string(runes[:letters]) + "…"
			}
		}
		return text
	}
	out := packed{Page: p, Leaves: p.Levels[len(p.Levels)-1].Labels}
	out.X, out.Origin[0], out.Step[0] = inSteps(p.X)
	out.Y, out.Origin[1], out.Step[1] = inSteps(p.Y)
	out.Names, out.Levels = each(p.Names, cut), slices.Clone(p.Levels)
	out.Confidence = each(p.Confidence, func(c float32) float32 { return float32(math.Round(100*float64(c)) / 100) })
	for at, l := range p.Levels {
		out.Levels[at].Clusters = each(l.Clusters, func(c Cluster) Cluster {
			c.Caption, c.Columns = cut(c.Caption), each(c.Columns, cut)
			c.Traits = each(c.Traits, func(t Trait) Trait { t.Text = cut(t.Text); return t })
			c.Typical = each(c.Typical, func(t Typical) Typical { return Typical{t.Dot, each(t.Values, cut)} })
			return c
		})
		parents := slices.Repeat([]int32{-1}, len(l.Clusters))
		for dot, label := range l.Labels {
			if label >= 0 && at > 0 {
				parents[label] = p.Levels[at-1].Labels[dot]
			}
		}
		out.Parents = append(out.Parents, parents)
	}
	return out
}

// inSteps rounds values to a millionth of the range of their bulk, which makes them short to write.
func inSteps(values []float64) (steps []float64, origin, step float64) {
	sorted := slices.Sorted(slices.Values(values))
	origin, strays := sorted[len(sorted)/2], len(sorted)/100
	if step = sorted[len(sorted)-1-strays]/1e6 - sorted[strays]/1e6; step == 0 {
		step = max(sorted[len(sorted)-1]/1e6-sorted[0]/1e6, 1e-6)
	}
	return each(values, func(x float64) float64 { return math.Round(min(max((x-origin)/step, -1e15), 1e15)) }), origin, step
}

func each[T any](values []T, change func(T) T) []T {
	if values == nil {
		return nil
	}
	changed := make([]T, len(values))
	for i, value := range values {
		changed[i] = change(value)
	}
	return changed
}
