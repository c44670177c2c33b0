package plot

import (
	"encoding/base64"
	"errors"
	"image"
	"image/color"
	"math"
	"slices"

	"golang.org/x/image/draw"
)

// spectrogramDecibels is how far below the loudest cell the colours fade into the paper.
const spectrogramDecibels = 55

// Spectrogram shows several sounds over time and frequency. A cell has the
// colour of the loudest sound in it, and is the paler the softer that is.
type Spectrogram struct {
	Title string
	// Names has one for each sound.
	Names []string
	// Columns divide Seconds evenly, and Bins the frequencies from 0 to TopHz.
	Columns, Bins  int
	Seconds, TopHz float64
	// Powers returns the power of each sound in a cell.
	Powers func(column, bin int) []float32
}

func (s Spectrogram) draw(c canvas, area box) {
	x, y := newScale(Axis{Label: "seconds"}), newScale(Axis{Label: "Hz"})
	x.include(0, s.Seconds)
	y.include(0, s.TopHz)
	f := newFrame(c, area, s.Title, s.Names, x, y, 1)
	f.drawX()
	f.drawY()
	c.(stretcher).stretch(f.inner, s.cells())
	f.drawFloor()
}

func (s Spectrogram) cells() image.Image {
	var loudest float32
	for column := range s.Columns {
		for bin := range s.Bins {
			loudest = max(loudest, slices.Max(s.Powers(column, bin)))
		}
	}
	cells := image.NewNRGBA(image.Rect(0, 0, s.Columns, s.Bins))
	for column := range s.Columns {
		for bin := range s.Bins {
			powers := s.Powers(column, bin)
			if power := slices.Max(powers); power > 0 {
				colour := Colour(slices.Index(powers, power))
				// The top of the range is solid, so that more than the one loudest cell is.
				opacity := 1.4 * (1 + 10*math.Log10(float64(power/loudest))/spectrogramDecibels)
				cells.SetNRGBA(column, s.Bins-1-bin, color.NRGBA{colour.R, colour.G, colour.B, uint8(255 * min(1, max(0, opacity)))})
			}
		}
	}
	return cells
}

// stretcher is a canvas that can lay a picture over an area.
type stretcher interface {
	stretch(area box, picture image.Image)
}

func (r *raster) stretch(area box, picture image.Image) {
	draw.BiLinear.Scale(r.picture, area.pixels(), picture, picture.Bounds(), draw.Over, nil)
}

func (s *svg) stretch(area box, picture image.Image) {
	s.printf(`<image x="%.2f" y="%.2f" width="%.2f" height="%.2f" preserveAspectRatio="none" href="data:image/png;base64,`, area.left, area.top, area.width(), area.height())
	encoder := base64.NewEncoder(base64.StdEncoding, &s.body)
	s.err = errors.Join(s.err, encodePNG(encoder, picture), encoder.Close())
	s.printf(`"/>` + "\n")
}
