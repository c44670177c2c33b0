package plot

import (
	"cmp"
	"image/color"
	"math"
	"slices"
)

// palette begins with Okabe and Ito's eight colours, which colour-blind readers can
// tell apart. Each later one is as far as can be from those before it, and from grey, in Oklab.
var palette = [...]uint32{
	0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x3c3c3c, 0xc8be28, 0x780890, 0x980038, 0x9070f8, 0x786800, 0x30e078, 0x785888,
	0x4038b8, 0xb83090, 0x006000, 0xc0a8f8, 0x40d8c8, 0xf8a090, 0xf080f8, 0x70a800, 0xe84868, 0x803800, 0x007068, 0xa85860, 0xa09850, 0x8888c0,
}

// Colour returns the colour of a series or cluster. A negative label is grey.
func Colour(index int) color.RGBA {
	switch {
	case index < 0:
		return color.RGBA{170, 170, 170, 255}
	case index < len(palette):
		return color.RGBA{uint8(palette[index] >> 16), uint8(palette[index] >> 8), uint8(palette[index]), 255}
	}
	// Steps of the golden angle keep consecutive hues far apart.
	hue := float64(index) * 2 * math.Pi / (math.Phi * math.Phi)
	r, g, b := color.YCbCrToRGB(uint8(90+40*(index%3)), uint8(128+70*math.Cos(hue)), uint8(128+70*math.Sin(hue)))
	return color.RGBA{r, g, b, 255}
}

// Unset is a cluster that has no colour yet.
const Unset = -1

// ChooseColours gives each cluster whose entry is [Unset] an index for [Colour], unlike those
// of the clusters near its place. No colour serves twice while the palette has another.
func ChooseColours(colours []int, x, y []float64) {
	choices := min(len(colours), len(palette))
	var alike [len(palette)][len(palette)]float64
	for a := range alike {
		for b := range alike {
			alike[a][b] = likeness(Colour(a), Colour(b))
		}
	}
	for c := range colours {
		if colours[c] != Unset {
			continue
		}
		// closeness is that of the nearest cluster of each colour.
		var closeness [len(palette)]float64
		// Among tens of thousands, a likeness is not worth the search.
		const reach = 5000
		for other := max(c-reach, 0); other < min(c+reach, len(colours)); other++ {
			if colour := colours[other]; colour != Unset {
				dx, dy := x[c]-x[other], y[c]-y[other]
				closeness[colour] = max(closeness[colour], 1/(dx*dx+dy*dy+1e-100), math.SmallestNonzeroFloat64)
			}
		}
		spare, clash := slices.Contains(closeness[:choices], 0), make([]float64, choices)
		for colour := range clash {
			for other, near := range closeness {
				clash[colour] += near * alike[colour][other]
			}
			if spare && closeness[colour] > 0 {
				clash[colour] = math.Inf(1)
			}
		}
		colours[c] = slices.Index(clash, slices.MinFunc(clash, cmp.Compare))
	}
}

// likeness falls from 1 for equal colours to nearly 0 for those that nobody confuses.
func likeness(a, b color.RGBA) float64 {
	r, g, bl := float64(a.R)-float64(b.R), float64(a.G)-float64(b.G), float64(a.B)-float64(b.B)
	return math.Exp(-math.Sqrt(3*r*r+4*g*g+2*bl*bl) / 50)
}

// colourOf returns the colour of a label, through a list of indices unless that is nil.
func colourOf(indices []int, label int32) color.RGBA {
	if indices == nil || label < 0 {
		return Colour(int(label))
	}
	return Colour(indices[label])
}
