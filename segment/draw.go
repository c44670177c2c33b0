package segment

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/show/plot"
	"github.com/ascfast/ascfast/parallel"
)

// Image returns the labels as a picture, without a copy. A pixel's palette index
// is its label. Each region has a colour of its own; ink is black and paper white.
func (r *Result) Image() *image.Paletted {
	palette := color.Palette{Ink: color.Black, Paper: color.White}
	if !r.text {
		palette = make(color.Palette, len(r.Sizes))
		for label := range palette {
			palette[label] = plot.Colour(label)
		}
	}
	return &image.Paletted{Pix: r.Labels, Stride: r.Width, Rect: image.Rect(0, 0, r.Width, r.Height), Palette: palette}
}

// Overlay returns a copy of the picture that the result came from, with the borders
// drawn dark on one side and bright on the other, so that they show on any colour.
func (r *Result) Overlay(ctx context.Context, img image.Image, rt ascfast.Runtime) (overlay *image.RGBA, err error) {
	defer parallel.Recover(&err)
	pool, src, err := begin(ctx, img, rt)
	if err != nil {
		return nil, err
	}
	if src.width != r.Width || src.height != r.Height {
		return nil, fmt.Errorf("%w: the picture has %d × %d pixels and the labels %d × %d", ascfast.ErrShape, src.width, src.height, r.Width, r.Height)
	}
	overlay = image.NewRGBA(image.Rect(0, 0, r.Width, r.Height))
	thickness := 1 + min(r.Width, r.Height)/600
	if r.text {
		thickness = 1
	}
	return overlay, pool.Blocks(r.Height, bandRows, func(_, top, bottom int) {
		draw.Draw(overlay, image.Rect(0, top, r.Width, bottom), img, img.Bounds().Min.Add(image.Pt(0, top)), draw.Src)
		for y := top; y < bottom; y++ {
			r.outline(y, thickness, func(from, to int, label, other uint8) {
				line := color.RGBA{255, 235, 0, 255}
				if label < other {
					line = color.RGBA{150, 0, 70, 255}
				}
				for x := from; x < to; x++ {
					overlay.SetRGBA(x, y, line)
				}
			})
		}
	})
}

// outline paints the stretches of row y that have another label within thickness, across or down.
func (r *Result) outline(y, thickness int, paint func(from, to int, label, other uint8)) {
	labels := r.row(y)
	eachRun(labels, func(start, end int) {
		label := labels[start]
		if start > 0 {
			paint(start, min(start+thickness, end), label, labels[start-1])
		}
		if end < r.Width {
			paint(max(end-thickness, start), end, label, labels[end])
		}
		for _, other := range [][]uint8{r.row(y - thickness)[start:end], r.row(y + thickness)[start:end]} {
			eachRun(other, func(from, to int) {
				if other[from] != label {
					paint(start+from, start+to, label, other[from])
				}
			})
		}
	})
}

// row returns the labels of row y, or of the nearest row that there is.
func (r *Result) row(y int) []uint8 { return r.Labels[min(max(y, 0), r.Height-1)*r.Width:][:r.Width] }
