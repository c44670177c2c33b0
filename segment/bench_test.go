package segment

import (
	"bytes"
	"image"
	"image/jpeg"
	"io"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/scene"
	"github.com/ascfast/ascfast/internal/show/strips"
	"github.com/ascfast/ascfast/parallel"
)

// BenchmarkPhoto times each step on a JPEG file of 12 megapixels, beside decoding it.
func BenchmarkPhoto(b *testing.B) {
	painted, _ := scene.Landscape(4000, 3000)
	var file bytes.Buffer
	if err := jpeg.Encode(&file, painted, &jpeg.Options{Quality: 90}); err != nil {
		b.Fatal(err)
	}
	var picture *Picture
	var result *Result
	var overlay *image.RGBA
	pool := parallel.New(b.Context(), 0)
	for _, step := range []struct {
		name string
		do   func() error
	}{
		{"decode", func() (err error) {
			picture, err = Decode(b.Context(), bytes.NewReader(file.Bytes()), ascfast.Runtime{})
			return err
		}},
		{"text", func() (err error) { _, err = Text(b.Context(), picture.Image, TextOptions{}); return err }},
		{"regions", func() (err error) { result, err = Regions(b.Context(), picture.Image, 8, Options{}); return err }},
		{"overlay", func() (err error) {
			overlay, err = result.Overlay(b.Context(), picture.Image, ascfast.Runtime{})
			return err
		}},
		{"overlay-png", func() error { return strips.WritePNG(pool, io.Discard, overlay) }},
		{"overlay-jpeg", func() error { return strips.WriteJPEG(pool, io.Discard, overlay) }},
	} {
		// The later steps need this one's result, also where it is not selected.
		if err := step.do(); err != nil {
			b.Fatal(err)
		}
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				if err := step.do(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
