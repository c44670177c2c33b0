package scene

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// Paint returns a picture and the true label of each pixel. at is given a pixel's
// centre as shares of the width and height. Noise is a deviation in grey levels.
func Paint(width, height int, noise float64, at func(x, y float64) (label int32, r, g, b float64)) (*image.RGBA, []int32) {
	img, truth := image.NewRGBA(image.Rect(0, 0, width, height)), make([]int32, width*height)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range truth {
		x, y := i%width, i/width
		label, r, g, b := at((float64(x)+0.5)/float64(width), (float64(y)+0.5)/float64(height))
		grain := noise * random.NormFloat64()
		level := func(v float64) uint8 { return uint8(min(max(v+grain, 0), 255)) }
		img.SetRGBA(x, y, color.RGBA{level(r), level(g), level(b), 0xff})
		truth[i] = label
	}
	return img, truth
}

// LandscapeRegions is the number of regions in a [Landscape].
const LandscapeRegions = 5

// Landscape has a shaded sky, a sun, a hill, and two fields that differ only in their furrows.
func Landscape(width, height int) (*image.RGBA, []int32) {
	aspect := float64(width) / float64(height)
	return Paint(width, height, 3, func(x, y float64) (int32, float64, float64, float64) {
		switch {
		case y > 0.68+0.04*math.Sin(5*x):
			label, furrow := int32(3), 45*math.Sin(260*y)
			if x > 0.3+0.25*y {
				label, furrow = 4, 45*math.Sin(260*x*aspect)
			}
			return label, 170 + furrow, 130 + furrow, 70 + furrow
		case y > 0.42+0.1*math.Sin(7*x+2):
			return 2, 50, 150 - 70*y, 70
		case math.Hypot((x-0.72)*aspect, y-0.19) < 0.11:
			return 1, 250, 215, 80
		}
		return 0, 90 + 150*y, 150 + 120*y, 235
	})
}

// Page has lines of text on grainy paper, lit from one side. Ink has the label 0 and paper 1.
func Page(width, height int) (*image.RGBA, []int32) {
	const zoom, lineHeight = 3, 16
	letters := image.NewAlpha(image.Rect(0, 0, width/zoom+1, height/zoom+1))
	pen := font.Drawer{Dst: letters, Src: image.Opaque, Face: basicfont.Face7x13}
	lines := []string{"Each grey level", "is one node, and", "the cut between", "them is the ink."}
	for line := range height / zoom / lineHeight {
		pen.Dot = fixed.P(8, (line+1)*lineHeight)
		pen.DrawString(lines[line%len(lines)])
	}
	return Paint(width, height, 3, func(x, y float64) (int32, float64, float64, float64) {
		label, light := int32(1), 1-0.55*x-0.1*y
		if letters.AlphaAt(int(x*float64(width))/zoom, int(y*float64(height))/zoom).A > 0 {
			label, light = 0, 0.45*light
		}
		return label, 240 * light, 230 * light, 205 * light
	})
}
