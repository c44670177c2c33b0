package describe

// category is the shares of one column's levels, in each group and in all rows.
type category struct {
	column int
	groups [][]levelShare
	all    []float64
}

type levelShare struct {
	level int32
	share float64
}

// code returns the level that a value stands for, or one past the last if it is unknown.
func (c *category) code(x float64) int32 {
	if x >= 0 && x < float64(len(c.all)) {
		return int32(x)
	}
	return int32(len(c.all))
}

// measure counts a group's levels, and takes a row to be the further from the centre the rarer its level is.
func (c *category) measure(room *[]float64, group int, codes []int32, weights, distance []float32) {
	if len(*room) <= len(c.all) {
		*room = make([]float64, len(c.all)+1)
	}
	tally := *room
	for i, level := range codes {
		tally[level] += float64(weights[i])
	}
	for i, level := range codes {
		distance[i] += 2 * float32(1-tally[level])
	}
	for _, level := range codes {
		if tally[level] > 0 && int(level) < len(c.all) {
			c.groups[group] = append(c.groups[group], levelShare{level, min(tally[level], 1)})
		}
		tally[level] = 0
	}
}

func (c *category) total(shares []float64) {
	for group, levels := range c.groups {
		for _, l := range levels {
			c.all[l.level] += shares[group] * l.share
		}
	}
}

// compare offers the level that the group is richest in.
func (c *category) compare(group int, p *portrait) {
	var richest finding
	var largest float64
	for _, l := range c.groups[group] {
		if f, effect := p.common(finding{column: c.column, level: int(l.level), differs: Level}, l.share, c.all[l.level]); effect > largest {
			richest, largest = f, effect
		}
	}
	p.offer(richest, largest)
}
