package segment

import (
	"image"
	"image/color"
	"testing"

	"github.com/ascfast/ascfast/internal/lab/scene"
)

func mustText(t *testing.T, img image.Image, ink Polarity) *Result {
	t.Helper()
	result, err := Text(t.Context(), img, TextOptions{Ink: ink})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wrongPixels(truth []int32, result *Result) (wrong int) {
	for i, label := range result.Labels {
		if int32(label) != truth[i] {
			wrong++
		}
	}
	return wrong
}

func TestTextOnKindsOfPage(t *testing.T) {
	const width, height = 400, 300
	page, truth := scene.Page(width, height)
	for name, c := range map[string]struct {
		pixel func(c color.RGBA, ink uint8) color.Color
		light bool
	}{
		"unevenly lit":    {func(c color.RGBA, _ uint8) color.Color { return c }, false},
		"chalk":           {func(c color.RGBA, _ uint8) color.Color { return color.Gray{255 - c.G} }, true},
		"12 of 16 bits":   {func(c color.RGBA, _ uint8) color.Color { return color.Gray16{16 * uint16(c.G)} }, false},
		"two levels":      {func(_ color.RGBA, ink uint8) color.Color { return color.Gray{255 - ink} }, false},
		"faint pencil":    {func(_ color.RGBA, ink uint8) color.Color { return color.Gray{230 - ink/12} }, false},
		"black, no paper": {func(_ color.RGBA, ink uint8) color.Color { return color.NRGBA{A: ink} }, false},
		"white, no paper": {func(_ color.RGBA, ink uint8) color.Color { return color.NRGBA{255, 255, 255, ink} }, true},
	} {
		img := image.NewRGBA64(page.Rect)
		for i, label := range truth {
			img.Set(i%width, i/width, c.pixel(page.RGBAAt(i%width, i/width), 255*uint8(Paper-label)))
		}
		result := mustText(t, img, "")
		if wrong := wrongPixels(truth, result); wrong > len(truth)/1000 || result.LightInk != c.light {
			t.Errorf("%s: %d pixels are wrong; light ink: %v", name, wrong, result.LightInk)
		}
	}
}

func TestTextKeepsSmallAndThickMarks(t *testing.T) {
	for _, half := range []float64{0.005, 0.05, 0.2} {
		img, truth := scene.Paint(500, 500, 5, func(x, y float64) (int32, float64, float64, float64) {
			if max(x-0.45, 0.45-x, y-0.4, 0.4-y) < half {
				return Ink, 20, 20, 20
			}
			if max(x, y) < 0.002 { // a glint
				return Paper, 300, 300, 300
			}
			return Paper, 200, 200, 200
		})
		if wrong := wrongPixels(truth, mustText(t, img, DarkInk)); wrong > 0 {
			t.Errorf("a square of %v of the page: %d pixels are wrong", 2*half, wrong)
		}
	}
}

func TestBlankPageHasNoInk(t *testing.T) {
	for _, noise := range []float64{0, 0.5, 3, 12} {
		img, _ := scene.Paint(400, 300, noise, func(x, _ float64) (int32, float64, float64, float64) { return Paper, 200 - 30*x, 200 - 30*x, 190 })
		if result := mustText(t, img, ""); result.Sizes[Ink] != 0 || len(result.Warnings) != 1 {
			t.Errorf("noise %v: %d pixels of ink, warnings %q", noise, result.Sizes[Ink], result.Warnings)
		}
	}
}

func TestInkOptionOverridesTheGuess(t *testing.T) {
	page, _ := scene.Page(200, 100)
	if !mustText(t, page, LightInk).LightInk {
		t.Error("the option was ignored")
	}
	if _, err := Text(t.Context(), page, TextOptions{Ink: "blue"}); err == nil {
		t.Error("an unknown polarity was accepted")
	}
}
