package segment

import (
	"image"
	"image/color"

	"github.com/ascfast/ascfast/parallel"
)

// bandRows is the number of pixel rows in one parallel task.
const bandRows = 32

// pixels reads any image a run of pixels at a time, with its corner at (0, 0).
type pixels struct {
	image         image.Image
	width, height int
}

func pixelsOf(img image.Image) pixels {
	return pixels{img, img.Bounds().Dx(), img.Bounds().Dy()}
}

// read fills dst with the pixels from (x, y) rightwards, premultiplied by their alpha.
func (p pixels) read(dst []color.RGBA64, x, y int) {
	corner := p.image.Bounds().Min
	x, y = x+corner.X, y+corner.Y
	switch img := p.image.(type) {
	case *image.YCbCr:
		readYCbCr(dst, img, x, y)
	case *image.Gray:
		for i, v := range img.Pix[img.PixOffset(x, y):][:len(dst)] {
			dst[i] = widen(v, v, v, 0xff)
		}
	case *image.RGBA:
		row := img.Pix[img.PixOffset(x, y):]
		for i := range dst {
			c := row[4*i : 4*i+4]
			dst[i] = widen(c[0], c[1], c[2], c[3])
		}
	case image.RGBA64Image:
		for i := range dst {
			dst[i] = img.RGBA64At(x+i, y)
		}
	default:
		for i := range dst {
			dst[i] = color.RGBA64Model.Convert(img.At(x+i, y)).(color.RGBA64)
		}
	}
}

func readYCbCr(dst []color.RGBA64, img *image.YCbCr, x, y int) {
	shift := 0
	switch img.SubsampleRatio {
	case image.YCbCrSubsampleRatio422, image.YCbCrSubsampleRatio420:
		shift = 1
	case image.YCbCrSubsampleRatio411, image.YCbCrSubsampleRatio410:
		shift = 2
	}
	if x < 0 && shift > 0 {
		// The image package rounds negative columns the other way than a shift does.
		for i := range dst {
			c := img.YCbCrAt(x+i, y)
			r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr)
			dst[i] = widen(r, g, b, 0xff)
		}
		return
	}
	chroma := img.COffset(x, y) - x>>shift
	cb, cr := img.Cb, img.Cr[:len(img.Cb)]
	for i, luma := range img.Y[img.YOffset(x, y):][:len(dst)] {
		at := chroma + (x+i)>>(shift&3)
		// JFIF's conversion in 16.16 fixed point, written out because color.YCbCrToRGB is not inlined.
		bright, blue, red := int32(luma)*0x10101, int32(cb[at])-128, int32(cr[at])-128
		c := &dst[i]
		c.R, c.G, c.B, c.A = channel(bright+91881*red), channel(bright-22554*blue-46802*red), channel(bright+116130*blue), 0xffff
	}
}

func channel(fixed int32) uint16 {
	if uint32(fixed) >= 1<<24 { // seldom, so the branch is cheaper than clamping every value
		return uint16(^(fixed >> 31))
	}
	return uint16(fixed>>16) * 0x101
}

func widen(r, g, b, a uint8) color.RGBA64 {
	return color.RGBA64{uint16(r) * 0x101, uint16(g) * 0x101, uint16(b) * 0x101, uint16(a) * 0x101}
}

// grey returns the brightness of a colour, by the weights of Rec. 601.
func grey(c color.RGBA64) int32 {
	return int32((19595*uint32(c.R) + 38470*uint32(c.G) + 7471*uint32(c.B) + 1<<15) >> 16)
}

// deep reports whether an image has 16 bits a channel.
func deep(img image.Image) bool {
	model := img.ColorModel()
	return model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model
}

// cellSizeFor returns the side of the smallest square cells of which at most limit cover a picture.
func cellSizeFor(width, height, limit int) int {
	size := 1
	for parallel.BlockCount(width, size)*parallel.BlockCount(height, size) > limit {
		size++
	}
	return size
}
