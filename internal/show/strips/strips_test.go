package strips

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/ascfast/ascfast/parallel"
)

// Each format must decode to the pixels that the standard encoder's file does.
func TestAgainstStandardEncoders(t *testing.T) {
	formats := map[string]struct {
		ours     func(*parallel.Pool, io.Writer, *image.RGBA) error
		standard func(io.Writer, image.Image) error
	}{
		"png":  {WritePNG, png.Encode},
		"jpeg": {WriteJPEG, func(w io.Writer, img image.Image) error { return jpeg.Encode(w, img, &jpeg.Options{Quality: quality}) }},
	}
	for name, format := range formats {
		for i, size := range []image.Point{{1, 1}, {17, stripRows}, {33, stripRows + 1}, {50, 10*stripRows + 7}, {400, 150}} {
			img := noise(size, i%2 == 0)
			var ours, standard bytes.Buffer
			if err := format.ours(parallel.New(t.Context(), 3), &ours, img); err != nil {
				t.Fatal(err)
			}
			if err := format.standard(&standard, img); err != nil {
				t.Fatal(err)
			}
			got, want := decode(t, &ours), decode(t, &standard)
			if got.Bounds() != want.Bounds() {
				t.Fatalf("%s: bounds %v, want %v", name, got.Bounds(), want.Bounds())
			}
			for p := range size.X * size.Y {
				if x, y := p%size.X, p/size.X; got.At(x, y) != want.At(x, y) {
					t.Fatalf("%s of %v: pixel (%d, %d) is %v, want %v", name, size, x, y, got.At(x, y), want.At(x, y))
				}
			}
		}
	}
}

func TestJPEGRefusesTallPicture(t *testing.T) {
	if WriteJPEG(parallel.New(t.Context(), 1), io.Discard, image.NewRGBA(image.Rect(0, 0, 1, maxJPEGSide+1))) == nil {
		t.Error("a height that does not fit the header was written")
	}
}

func noise(size image.Point, opaque bool) *image.RGBA {
	img, random := image.NewRGBA(image.Rectangle{Max: size}), rand.New(rand.NewPCG(1, 2))
	for p := range size.X * size.Y {
		v := random.Uint32()
		if opaque {
			v |= 0xff
		}
		img.Set(p%size.X, p/size.X, color.NRGBA{uint8(v >> 24), uint8(v >> 16), uint8(v >> 8), uint8(v)})
	}
	return img
}

func decode(t *testing.T, r io.Reader) image.Image {
	t.Helper()
	img, _, err := image.Decode(r)
	if err != nil {
		t.Fatal(err)
	}
	return img
}
