package segment

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"slices"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/scene"
	"github.com/ascfast/ascfast/metrics"
)

func mustRegions(t *testing.T, img image.Image, k int) *Result {
	t.Helper()
	result, err := Regions(t.Context(), img, k, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func accuracy(truth []int32, result *Result) float64 {
	labels := make([]int32, len(result.Labels))
	for i, label := range result.Labels {
		labels[i] = int32(label)
	}
	return metrics.Accuracy(truth, labels)
}

func shapes(x, y float64) (int32, float64, float64, float64) {
	switch {
	case math.Hypot(x-0.3, y-0.4) < 0.2:
		return 1, 220, 40, 40
	case x+y/3 > 0.9:
		return 2, 40, 60, 200
	}
	return 0, 200, 200, 190
}

func TestLandscape(t *testing.T) {
	for _, size := range []image.Point{{400, 300}, {1203, 901}} {
		img, truth := scene.Landscape(size.X, size.Y)
		if got := accuracy(truth, mustRegions(t, img, scene.LandscapeRegions)); got < 0.98 {
			t.Errorf("%v: %.3f of the pixels are right", size, got)
		}
	}
}

func TestJPEGFringesMakeNoRegion(t *testing.T) {
	img, truth := scene.Landscape(360, 270)
	for _, quality := range []int{75, 95} {
		var file bytes.Buffer
		if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: quality}); err != nil {
			t.Fatal(err)
		}
		saved, err := jpeg.Decode(&file)
		if err != nil {
			t.Fatal(err)
		}
		if got := accuracy(truth, mustRegions(t, saved, scene.LandscapeRegions)); got < 0.98 {
			t.Errorf("quality %d: %.3f of the pixels are right", quality, got)
		}
	}
}

func TestAutoK(t *testing.T) {
	img, truth := scene.Paint(300, 200, 4, shapes)
	if got := accuracy(truth, mustRegions(t, img, ascfast.AutoK)); got < 0.999 {
		t.Errorf("%.3f of the pixels are right", got)
	}
	if capped, err := Regions(t.Context(), img, ascfast.AutoK, Options{MaxK: 2}); err != nil || len(capped.Sizes) != 2 {
		t.Errorf("at most 2 regions gave %v, %v", capped, err)
	}
}

func TestEdgesAreExactAtFullSize(t *testing.T) {
	for _, size := range []image.Point{{30, 20}, {200, 150}, {1501, 1103}} {
		img, truth := scene.Paint(size.X, size.Y, 2, shapes)
		if got := accuracy(truth, mustRegions(t, img, 3)); got != 1 {
			t.Errorf("%v: %.0f pixels are wrong", size, (1-got)*float64(len(truth)))
		}
	}
}

func TestTextureFinerThanACell(t *testing.T) {
	const side = 1500
	img, truth := scene.Paint(side, side, 0, func(x, y float64) (int32, float64, float64, float64) {
		if math.Hypot(x-0.5, y-0.5) > 0.3 {
			return 0, 128, 128, 128
		}
		v := 88 + 80*float64(int(x*side)%2)
		return 1, v, v, v
	})
	if got := accuracy(truth, mustRegions(t, img, 2)); got < 0.97 {
		t.Errorf("%.3f of the pixels are right", got)
	}
}

func TestLikeObjectsShareARegion(t *testing.T) {
	img, truth := scene.Paint(300, 300, 2, func(x, y float64) (int32, float64, float64, float64) {
		if math.Hypot(math.Mod(3*x, 1)-0.5, math.Mod(3*y, 1)-0.5) < 0.3 {
			return 1, 200, 50, 50
		}
		return 0, 60, 140, 60
	})
	if got := accuracy(truth, mustRegions(t, img, 2)); got < 0.999 {
		t.Errorf("%.3f of the pixels are right", got)
	}
}

func TestKindsOfPixel(t *testing.T) {
	colour, truth := scene.Paint(120, 90, 0, shapes)
	bounds := colour.Rect.Add(image.Pt(-7, 11))
	kinds := map[string]draw.Image{
		"grey": image.NewGray(bounds), "16-bit": image.NewNRGBA64(bounds), "cmyk": image.NewCMYK(bounds),
	}
	for _, img := range kinds {
		draw.Draw(img, bounds, colour, image.Point{}, draw.Src)
	}
	// These differ only in the low byte, or only in alpha, over colours that nobody sees.
	faint, cutOut := image.NewGray16(colour.Rect), image.NewNRGBA(colour.Rect)
	for i, label := range truth {
		faint.SetGray16(i%120, i/120, color.Gray16{0x400 + 50*uint16(label)})
		cutOut.SetNRGBA(i%120, i/120, color.NRGBA{A: 127 * uint8(label)})
		if label == 0 {
			cutOut.SetNRGBA(i%120, i/120, color.NRGBA{R: uint8(i / 45)})
		}
	}
	kinds["faint"], kinds["alpha"] = faint, cutOut
	for name, img := range kinds {
		if got := accuracy(truth, mustRegions(t, img, 3)); got < 0.995 {
			t.Errorf("%s: %.3f of the pixels are right", name, got)
		}
	}
}

func TestNoiseLeavesNoSpecks(t *testing.T) {
	img, truth := scene.Paint(900, 700, 40, shapes)
	result := mustRegions(t, img, 3)
	found, count := findPatches(result.Labels, result.Width), 0
	for run := range int32(len(found.runs)) {
		if found.patchOf(run) == run {
			count++
		}
	}
	if got := accuracy(truth, result); count != 3 || got < 0.99 {
		t.Errorf("%d patches, with %.3f of the pixels right", count, got)
	}
}

func TestThreadsDoNotMatter(t *testing.T) {
	img, _ := scene.Landscape(640, 480)
	var labels [][]uint8
	for _, threads := range []int{1, 5} {
		result, err := Regions(t.Context(), img, 9, Options{Runtime: ascfast.Runtime{Threads: threads}})
		if err != nil {
			t.Fatal(err)
		}
		labels = append(labels, result.Labels)
	}
	if !slices.Equal(labels[0], labels[1]) {
		t.Error("the labels differ")
	}
}

func TestAwkwardSizes(t *testing.T) {
	for _, c := range []struct{ width, height, k, want int }{
		{1, 1, 1, 1}, {1, 1, ascfast.AutoK, 1}, {2, 1, 2, 2}, {3, 3, 9, 9}, {1, 5000, 2, 2}, {200_000, 1, 2, 2}, {100, 80, MaxRegions, MaxRegions},
	} {
		img, _ := scene.Paint(c.width, c.height, 1, shapes)
		result, sizes := mustRegions(t, img, c.k), make([]int, c.want)
		if len(result.Sizes) != c.want {
			t.Fatalf("%+v: %d regions", c, len(result.Sizes))
		}
		for _, label := range result.Labels {
			sizes[label]++
		}
		if !slices.Equal(sizes, result.Sizes) || result.Labels[0] != 0 {
			t.Errorf("%+v: sizes %v, but %v were counted", c, result.Sizes, sizes)
		}
	}
}

func TestPlainPictureIsOneRegion(t *testing.T) {
	for _, noise := range []float64{0, 10} {
		img, _ := scene.Paint(300, 200, noise, func(_, _ float64) (int32, float64, float64, float64) { return 0, 90, 120, 150 })
		if sizes := mustRegions(t, img, ascfast.AutoK).Sizes; len(sizes) != 1 {
			t.Errorf("noise %v: sizes %v", noise, sizes)
		}
	}
}

func TestRefusals(t *testing.T) {
	tiny := image.NewGray(image.Rect(0, 0, 2, 2))
	for _, k := range []int{0, -2, 5, MaxRegions + 1} {
		if _, err := Regions(t.Context(), tiny, k, Options{}); err == nil {
			t.Errorf("k = %d was accepted", k)
		}
	}
	for _, img := range []image.Image{nil, &image.Gray{}, image.Black} {
		if _, err := Regions(t.Context(), img, 1, Options{}); err == nil {
			t.Errorf("%T was accepted", img)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Regions(ctx, tiny, 2, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
}

func TestOverlayPaintsOnlyBorders(t *testing.T) {
	img, _ := scene.Paint(120, 90, 0, shapes)
	result := mustRegions(t, img, 3)
	overlay, err := result.Overlay(t.Context(), img, ascfast.Runtime{})
	if err != nil {
		t.Fatal(err)
	}
	labels := result.Image()
	for i, label := range result.Labels {
		p := image.Pt(i%120, i/120)
		border := false
		for _, step := range []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if q := p.Add(step); q.In(img.Rect) && labels.ColorIndexAt(q.X, q.Y) != label {
				border = true
			}
		}
		if painted := overlay.At(p.X, p.Y) != img.At(p.X, p.Y); painted != border {
			t.Fatalf("pixel %v: painted %v, on a border %v", p, painted, border)
		}
	}
}

func TestEveryRegionHasItsOwnColour(t *testing.T) {
	palette := (&Result{Sizes: make([]int, MaxRegions)}).Image().Palette
	for label, c := range palette {
		if first := slices.Index(palette, c); first != label {
			t.Errorf("regions %d and %d have one colour", first, label)
		}
	}
}
