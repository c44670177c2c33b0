package plot

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

func render(t *testing.T, f Figure, format Format) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := f.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// svgTexts parses a figure's SVG and returns its texts.
func svgTexts(t *testing.T, f Figure) (texts []string) {
	t.Helper()
	document := render(t, f, SVG)
	if bytes.Contains(document, []byte(`"NaN`)) || bytes.Contains(document, []byte(",NaN")) {
		t.Errorf("a coordinate is NaN in %s", document)
	}
	decoder := xml.NewDecoder(bytes.NewReader(document))
	for {
		token, err := decoder.Token()
		if err == io.EOF {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok && strings.TrimSpace(string(text)) != "" {
			texts = append(texts, string(text))
		}
	}
}

func TestSVGKeepsTextAsText(t *testing.T) {
	const markup = `<b a="1">&'`
	series := []Series{{Name: markup, X: []float64{1}, Y: []float64{2}}}
	texts := svgTexts(t, Figure{Title: markup, Panels: []Panel{
		Lines{Title: markup, X: Axis{Label: markup}, Y: Axis{Label: "bell\a"}, Series: series},
		Bars{Groups: []string{markup}, Series: series},
	}})
	if got := len(slices.DeleteFunc(texts, func(s string) bool { return s != markup })); got != 6 {
		t.Errorf("the text came back %d times, want 6", got)
	}
}

func TestScatterPutsLabelsInTheirPlaces(t *testing.T) {
	var cloud Scatter
	for i := range 2 * maxCircles {
		cloud.X, cloud.Y = append(cloud.X, float64(i%2)), append(cloud.Y, float64(i%2))
		cloud.Labels = append(cloud.Labels, int32(i%2))
	}
	cloud.X[0] = 1e30
	picture, err := png.Decode(bytes.NewReader(render(t, Figure{Panels: []Panel{cloud}}, PNG)))
	if err != nil {
		t.Fatal(err)
	}
	size := picture.Bounds().Size()
	found := [2]int{}
	for i := range size.X * size.Y {
		x, y := i%size.X, i/size.X
		if picture.At(x, y) == Colour(0) && x < size.X/2 && y > size.Y/2 {
			found[0]++
		} else if picture.At(x, y) == Colour(1) && x > size.X/2 && y < size.Y/2 {
			found[1]++
		}
	}
	if found[0] == 0 || found[1] == 0 {
		t.Errorf("pixels of the two clusters in their corners: %v", found)
	}
	if size := len(render(t, Figure{Main: cloud}, SVG)); size > 50_000 {
		t.Errorf("the SVG of a large cloud takes %d bytes", size)
	}
}

func TestAwkwardValuesStillDraw(t *testing.T) {
	for _, values := range [][]float64{
		nil, {0}, {5, 5}, {math.NaN(), 1}, {math.Inf(1), -1}, {1e-300, 2e-300}, {-1e308, 1e308}, {1e9, 1e9 + 1e-6},
	} {
		series := []Series{{X: values, Y: values, Err: values}}
		for _, axis := range []Axis{{}, {Log: true}, {Whole: true}} {
			f := Figure{Panels: []Panel{
				Lines{X: axis, Y: axis, Series: series},
				Bars{Y: axis, Groups: make([]string, len(values)), Series: series},
				Scatter{X: values, Y: values, Labels: make([]int32, len(values))},
			}}
			if len(svgTexts(t, f)) == 0 {
				t.Errorf("no ticks for %v on %+v", values, axis)
			}
			if !axis.Whole {
				render(t, f, PNG)
			}
		}
	}
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis   Axis
		lo, hi float64
		want   string
	}{
		{Axis{}, -0.1, 1, "0 0.2 0.4 0.6 0.8 1"},
		{Axis{}, 0.99981, 1.00001, "0.99985 0.9999 0.99995 1"},
		{Axis{}, 0, 2.2e6, "0 500k 1M 1.5M 2M"},
		{Axis{Whole: true}, 0.9, 3.1, "1 2 3"},
		{Axis{Log: true}, 90, 2e7, "100 1k 10k 100k 1M 10M"},
		{Axis{Log: true}, 0.009, 0.3, "0.01 0.02 0.05 0.1 0.2"},
	} {
		s := newScale(c.axis)
		s.include(c.lo, c.hi)
		var labels []string
		for _, tick := range s.ticks(5) {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%+v from %g to %g: got %s, want %s", c.axis, c.lo, c.hi, got, c.want)
		}
	}
}

func TestFormatOf(t *testing.T) {
	if format, err := FormatOf("a/B.SVG"); format != SVG || err != nil {
		t.Errorf("got %q, %v", format, err)
	}
	if _, err := FormatOf("b.jpg"); err == nil {
		t.Error("b.jpg was accepted")
	}
}

func TestViewHoldsRareClustersButNotStrays(t *testing.T) {
	var values []float64
	var labels []int32
	put := func(count int, label int32, from float64) {
		for i := range count {
			values, labels = append(values, from+float64(i%10)), append(labels, label)
		}
	}
	put(40_000, 0, 0)
	put(400, 0, -1e300)
	put(12, 1, 500)
	put(1, 2, 1e9)
	if s := bulkScale("", values, labels); s.lo < -100 || s.lo > 0 || s.hi < 509 || s.hi > 600 {
		t.Errorf("the view runs from %g to %g, want about 0 to 509", s.lo, s.hi)
	}
}
