package plot

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// density is the number of a raster's pixels to one unit of the canvas.
const density = 1.5

type raster struct {
	*faces
	picture *image.RGBA
	shape   vector.Rasterizer
}

func newRaster(faces *faces, size point) *raster {
	whole := box{0, 0, size.x, size.y}
	r := &raster{faces: faces, picture: image.NewRGBA(whole.pixels())}
	r.fill(whole, paper)
	return r
}

// pixels returns the nearest rectangle of whole pixels that is not empty.
func (b box) pixels() image.Rectangle {
	round := func(v float64) int { return int(math.Round(v * density)) }
	left, top := round(b.left), round(b.top)
	return image.Rect(left, top, max(left+1, round(b.right)), max(top+1, round(b.bottom)))
}

func (r *raster) fill(area box, colour color.RGBA) {
	draw.Draw(r.picture, area.pixels(), image.NewUniform(colour), image.Point{}, draw.Src)
}

func (r *raster) line(width float64, colour color.RGBA, through ...point) {
	for i := 1; i < len(through); i++ {
		r.segment(through[i-1], through[i], width/2, colour)
	}
}

func (r *raster) segment(a, b point, half float64, colour color.RGBA) {
	hull := box{min(a.x, b.x) - half, min(a.y, b.y) - half, max(a.x, b.x) + half, max(a.y, b.y) + half}
	if a.x == b.x || a.y == b.y {
		r.fill(hull, colour)
		return
	}
	bounds := hull.pixels().Inset(-1).Intersect(r.picture.Rect)
	local := func(p point, side float64) (float32, float32) {
		side *= half / math.Hypot(b.x-a.x, b.y-a.y)
		x, y := p.x+side*(a.y-b.y), p.y+side*(b.x-a.x)
		return float32(x*density - float64(bounds.Min.X)), float32(y*density - float64(bounds.Min.Y))
	}
	r.shape.Reset(bounds.Dx(), bounds.Dy())
	r.shape.MoveTo(local(a, 1))
	r.shape.LineTo(local(b, 1))
	r.shape.LineTo(local(b, -1))
	r.shape.LineTo(local(a, -1))
	r.shape.ClosePath()
	r.shape.Draw(r.picture, bounds, image.NewUniform(colour), image.Point{})
}

func (r *raster) dots(dots []dot, radius, opacity float64) {
	paintDots(r.picture, dots, radius, opacity)
}

// paintDots blends discs with soft edges over a picture.
func paintDots(picture *image.RGBA, dots []dot, radius, opacity float64) {
	reach := radius*density + 0.5
	for _, d := range dots {
		cx, cy := d.x*density, d.y*density
		area := image.Rect(int(cx-reach), int(cy-reach), int(cx+reach)+1, int(cy+reach)+1).Intersect(picture.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				dx, dy := float64(x)+0.5-cx, float64(y)+0.5-cy
				if cover := reach - math.Sqrt(dx*dx+dy*dy); cover > 0 {
					blend(picture.Pix[picture.PixOffset(x, y):], d.colour, min(cover, 1)*opacity)
				}
			}
		}
	}
}

func blend(pixel []uint8, colour color.RGBA, share float64) {
	for i, v := range [4]uint8{colour.R, colour.G, colour.B, colour.A} {
		pixel[i] = uint8(float64(pixel[i])*(1-share) + float64(v)*share + 0.5)
	}
}

func (r *raster) text(at point, text string, size float64, align align, colour color.RGBA) {
	x := (at.x - float64(align)*r.textWidth(text, size)) * density
	y := (at.y + baseline*size) * density
	pen := font.Drawer{Dst: r.picture, Src: image.NewUniform(colour), Face: r.face(size), Dot: fixed.P(int(x+0.5), int(y+0.5))}
	pen.DrawString(text)
}

func (r *raster) encode(w io.Writer) error { return encodePNG(w, r.picture) }

func encodePNG(w io.Writer, picture image.Image) error {
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture)
}
