package plot

// Key lists clusters, each with its number, a bar for its size and a few words.
type Key struct {
	Title   string
	Entries []KeyEntry
}

// KeyEntry is one cluster of a [Key].
type KeyEntry struct {
	// Colour is an index for [Colour].
	Label, Colour int
	Size          float64
	Count, Text   string
}

// KeyEntries is how many fit a panel.
const KeyEntries = 20

// listStep is the most height of an entry or a tier, and listHead that of what stands above them.
const listStep, listHead = 34, 60

func (k Key) height() float64   { return listHead + listStep*float64(len(k.Entries)) }
func (t Tiers) height() float64 { return 1.5*listHead + listStep*float64(len(t.Tiers)) }

func (k Key) draw(c canvas, area box) {
	const barWidth, textSize = 44, 11
	area = drawTitle(c, area, k.Title)
	var largest, countWidth float64
	var last int
	for _, e := range k.Entries {
		largest, countWidth, last = max(largest, e.Size), max(countWidth, c.textWidth(e.Count, textSize)), max(last, e.Label)
	}
	step, radius := min(listStep, area.height()/float64(len(k.Entries))), badgeRadius(c, last, 9)
	for i, e := range k.Entries {
		x, y := area.left+radius, area.top+(float64(i)+0.5)*step
		drawBadge(c, point{x, y}, e.Label, Colour(e.Colour), 9, radius)
		x += radius + 6
		c.fill(box{x, y - 4, x + max(1, barWidth*e.Size/largest), y + 4}, Colour(e.Colour))
		x += barWidth + 5 + countWidth
		c.text(point{x, y}, e.Count, textSize, end, muted)
		x += 9
		lines := wrap(c, e.Text, textSize, area.right-x, int(step/13))
		for at, line := range lines {
			c.text(point{x, y + 13*(float64(at)-float64(len(lines)-1)/2)}, line, textSize, start, ink)
		}
	}
}

// Tiers shows nested clusterings from coarse to fine. Each is a band that is divided by its clusters' sizes.
type Tiers struct {
	Title string
	Tiers []Tier
}

// Tier is one band of [Tiers].
type Tier struct {
	Name    string
	Chosen  bool
	Support float64
	// Sizes and Colours, which are indices for [Colour], go from left to right.
	Sizes   []float64
	Colours []int
}

func (t Tiers) draw(c canvas, area box) {
	const supportWidth = 70
	area = drawTitle(c, area, t.Title)
	nameWidth, strongest := c.textWidth("clusters", labelSize), 0.0
	for _, tier := range t.Tiers {
		nameWidth, strongest = max(nameWidth, c.textWidth(tier.Name, labelSize)), max(strongest, tier.Support)
	}
	left, right := area.left+nameWidth+12, area.right-supportWidth-12
	c.text(point{left - 8, area.top + 6}, "clusters", labelSize, end, muted)
	c.text(point{left, area.top + 6}, "their shares of the whole", labelSize, start, muted)
	c.text(point{right + 12, area.top + 6}, "support", labelSize, start, muted)
	area.top += lineHeight + 2
	step := min(listStep, area.height()/float64(len(t.Tiers)))
	for i, tier := range t.Tiers {
		y, shade := area.top+(float64(i)+0.5)*step, muted
		if tier.Chosen {
			c.fill(box{area.left, y - step/2, area.right + 4, y + step/2}, faint)
			shade = ink
		}
		c.text(point{left - 8, y}, tier.Name, labelSize, end, shade)
		tier.drawBand(c, box{left, y - 0.36*step, right, y + 0.36*step})
		if tier.Support > 0 {
			c.fill(box{right + 12, y - 4, right + 12 + supportWidth*tier.Support/strongest, y + 4}, shade)
		}
	}
}

func (t Tier) drawBand(c canvas, band box) {
	var total, before float64
	for _, size := range t.Sizes {
		total += size
	}
	drawn := band.left
	for i, size := range t.Sizes {
		before += size
		// Clusters narrower than a pixel share one.
		if edge := band.left + band.width()*before/total; edge-drawn >= 0.7 {
			gap := min(1, (edge-drawn)/6)
			c.fill(box{drawn, band.top, edge - gap, band.bottom}, Colour(t.Colours[i]))
			drawn = edge
		}
	}
}
