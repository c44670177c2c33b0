package plot

import (
	"image/color"
	"io"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

// point is a place on a canvas, in CSS pixels from the top left.
type point struct{ x, y float64 }

type box struct{ left, top, right, bottom float64 }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.bottom - b.top }

type dot struct {
	point
	colour color.RGBA
}

// align is the share of a text's width that lies left of its place.
type align float64

const (
	start  align = 0
	centre align = 0.5
	end    align = 1
)

type canvas interface {
	fill(area box, colour color.RGBA)
	line(width float64, colour color.RGBA, through ...point)
	dots(dots []dot, radius, opacity float64)
	// text writes one line whose letters are centred on at.y.
	text(at point, text string, size float64, align align, colour color.RGBA)
	textWidth(text string, size float64) float64
	encode(w io.Writer) error
}

func newCanvas(format Format, size point) (canvas, error) {
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		return nil, err
	}
	faces := &faces{typeface, map[float64]font.Face{}}
	if format == SVG {
		return newSVG(faces, size), nil
	}
	return newRaster(faces, size), nil
}

const (
	titleSize   = 16
	headingSize = 14
	labelSize   = 12
	// baseline is how far a text's foot lies below its middle, in font sizes.
	baseline = 0.35
)

// faces holds the font in each size that was asked for, at the raster's density.
type faces struct {
	typeface *opentype.Font
	bySize   map[float64]font.Face
}

func (f *faces) face(size float64) font.Face {
	if f.bySize[size] == nil {
		// NewFace cannot fail on a font that has been parsed.
		f.bySize[size], _ = opentype.NewFace(f.typeface, &opentype.FaceOptions{Size: size * density, DPI: 72})
	}
	return f.bySize[size]
}

func (f *faces) textWidth(text string, size float64) float64 {
	return float64(font.MeasureString(f.face(size), text)) / 64 / density
}

// shorten cuts a text to fit a width.
func shorten(c canvas, text string, size, width float64) string {
	if c.textWidth(text, size) <= width {
		return text
	}
	letters := []rune(text)
	// No letter is narrower than a fifth of the font size.
	letters = letters[:min(len(letters), max(0, int(5*width/size)))]
	for len(letters) > 0 && c.textWidth(string(letters)+"…", size) > width {
		letters = letters[:len(letters)-1]
	}
	return string(letters) + "…"
}

// wrap breaks a list after its commas into at most so many lines of a width, and leaves out the items that do not fit.
func wrap(c canvas, text string, size, width float64, most int) (lines []string) {
	for item := range strings.SplitAfterSeq(text, ", ") {
		if last := len(lines) - 1; last >= 0 && c.textWidth(lines[last]+item, size) <= width {
			lines[last] += item
		} else if len(lines) < max(most, 1) {
			lines = append(lines, shorten(c, item, size, width))
		} else {
			lines[last] = strings.TrimSuffix(lines[last], ", ")
			break
		}
	}
	return lines
}

var (
	paper = color.RGBA{255, 255, 255, 255}
	ink   = color.RGBA{34, 34, 34, 255}
	muted = color.RGBA{102, 102, 102, 255}
	faint = color.RGBA{229, 229, 229, 255}
)
