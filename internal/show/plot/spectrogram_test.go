package plot

import (
	"bytes"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func TestSpectrogramColoursByTheLoudest(t *testing.T) {
	// The first sound is low and early, and the second high and late.
	cells := [2][2][]float32{{{1, 0.1}, {0, 0}}, {{1e-9, 0}, {0.1, 1}}}
	figure := Figure{Panels: []Panel{Spectrogram{
		Names: []string{"a", "b"}, Columns: 2, Bins: 2, Seconds: 3, TopHz: 4000,
		Powers: func(column, bin int) []float32 { return cells[column][bin] },
	}}}
	var file bytes.Buffer
	if err := figure.Write(&file, PNG); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	size := picture.Bounds().Size()
	for at, want := range map[[2]int]color.RGBA{{17, 81}: Colour(0), {91, 25}: Colour(1), {17, 25}: paper, {91, 81}: paper} {
		if got := color.RGBAModel.Convert(picture.At(size.X*at[0]/100, size.Y*at[1]/100)); got != want {
			t.Errorf("at %v percent the colour is %v, want %v", at, got, want)
		}
	}
	if err := figure.Write(&file, SVG); err != nil || !strings.Contains(file.String(), "data:image/png") {
		t.Errorf("the SVG has no picture; the error is %v", err)
	}
}
