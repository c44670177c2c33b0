package plot

import "math"

// Bars is a bar chart. Each group has one bar from each series.
type Bars struct {
	Title string
	// X only labels the groups' axis.
	X, Y   Axis
	Groups []string
	Series []Series
}

func (b Bars) draw(c canvas, area box) {
	x := &scale{Axis: Axis{Label: b.X.Label}, hi: float64(max(1, len(b.Groups)))}
	y := b.valueScale()
	widest := 0.0
	for _, name := range b.Groups {
		widest = max(widest, c.textWidth(name, labelSize)+6)
	}
	// Long names take turns on two lines. Where even short ones collide, some are skipped.
	slot, lines := (area.width()-80)/x.hi, 1
	if widest > slot && widest > 3*labelSize {
		lines = 2
	}
	f := newFrame(c, area, b.Title, names(b.Series), x, y, lines)
	f.drawY()
	for s := range b.Series {
		b.drawSeries(f, s)
	}
	f.drawFloor()
	stride := max(1, int(math.Ceil(min(widest, 4*labelSize)/(slot*float64(lines)))))
	for g := 0; g < len(b.Groups); g += stride {
		at := point{x.at(float64(g) + 0.5), f.inner.bottom + 12 + float64(g/stride%lines*lineHeight)}
		c.text(at, shorten(c, b.Groups[g], labelSize, slot*float64(stride*lines)), labelSize, centre, muted)
	}
}

// valueScale starts at zero, or on a log axis well below the least value.
func (b Bars) valueScale() *scale {
	y := valueScale(b.Y, b.Series)
	y.include(0)
	floor := y.lo
	y.pad(0.05)
	if b.Y.Log {
		y.lo -= 0.3
	} else if floor == 0 {
		y.lo = 0
	}
	return y
}

func (b Bars) drawSeries(f frame, index int) {
	const filled = 0.8
	s, width := b.Series[index], filled/float64(len(b.Series))
	for g, v := range s.Y[:min(len(s.Y), len(b.Groups))] {
		if !f.y.shows(v) {
			continue
		}
		left := float64(g) + (1-filled)/2 + float64(index)*width
		foot, head := f.y.at(0), f.y.at(v)
		f.c.fill(box{f.x.at(left), min(foot, head), f.x.at(left + width), max(foot, head)}, Colour(index))
		f.drawErrorBar(s, g, f.x.at(left+width/2), ink)
	}
}
