package plot

// frame is what the charts share: a title, a legend, two axes and a grid.
type frame struct {
	c    canvas
	x, y *scale
	// inner is the area between the axes.
	inner box
}

const (
	margin     = 14
	lineHeight = 17
)

// newFrame draws the title and the legend, and fits the scales in the room that is left.
// footer is the number of text lines below the axes.
func newFrame(c canvas, area box, title string, legend []string, x, y *scale, footer int) frame {
	area = drawTitle(c, area, title)
	area.top += drawLegend(c, area, legend)
	if y.Label != "" {
		c.text(point{area.left, area.top + 6}, shorten(c, y.Label, labelSize, area.width()), labelSize, start, muted)
		area.top += lineHeight
	}
	if x.Label != "" {
		c.text(point{area.right, area.bottom - 8}, shorten(c, x.Label, labelSize, area.width()), labelSize, end, muted)
		area.bottom -= lineHeight
	}
	area.top += 6
	area.bottom -= float64(footer)*lineHeight + 4
	indent := 20.0
	for _, t := range y.ticks(area.height() / 50) {
		indent = max(indent, c.textWidth(t.label, labelSize))
	}
	area.left += indent + 8
	x.from, x.to, y.from, y.to = area.left, area.right, area.bottom, area.top
	return frame{c, x, y, area}
}

// drawTitle returns the room that a panel's margins and title leave.
func drawTitle(c canvas, area box, title string) box {
	area = box{area.left + margin, area.top + margin, area.right - margin - 6, area.bottom - margin/2}
	if title != "" {
		c.text(point{area.left, area.top + 6}, shorten(c, title, headingSize, area.width()), headingSize, start, ink)
		area.top += lineHeight + 3
	}
	return area
}

// drawLegend names the series in as many lines as they need, and returns its height.
func drawLegend(c canvas, area box, names []string) (height float64) {
	x := area.right
	for i, name := range names {
		if name == "" {
			continue
		}
		name = shorten(c, name, labelSize, area.width()/2)
		width := 14 + c.textWidth(name, labelSize)
		if x+width > area.right {
			if height > area.height()/3 {
				break
			}
			x, height = area.left, height+lineHeight
		}
		y := area.top + height - lineHeight + 6
		c.fill(box{x, y - 5, x + 10, y + 5}, Colour(i))
		c.text(point{x + 14, y}, name, labelSize, start, ink)
		x += width + 14
	}
	return height
}

func (f frame) drawY() {
	for _, t := range f.y.ticks(f.inner.height() / 50) {
		y := f.y.at(t.value)
		f.c.line(0.7, faint, point{f.inner.left, y}, point{f.inner.right, y})
		f.c.text(point{f.inner.left - 6, y}, t.label, labelSize, end, muted)
	}
}

func (f frame) drawX() {
	free := 0.0
	for _, t := range f.x.ticks(f.inner.width() / 70) {
		x, half := f.x.at(t.value), f.c.textWidth(t.label, labelSize)/2
		f.c.line(0.7, faint, point{x, f.inner.top}, point{x, f.inner.bottom})
		if x-half > free {
			f.c.text(point{x, f.inner.bottom + 12}, t.label, labelSize, centre, muted)
			free = x + half + 6
		}
	}
}

func (f frame) drawFloor() {
	f.c.line(0.7, muted, point{f.inner.left, f.inner.bottom}, point{f.inner.right, f.inner.bottom})
}
