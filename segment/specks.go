package segment

import (
	"encoding/binary"
	"slices"
)

// run is a stretch of one label within a row.
type run struct {
	// start and end are places in the label image.
	start, end int32
	// parent leads to the first run of the same connected patch.
	parent int32
}

// patches is the connected patches of a label image, as runs.
type patches struct {
	labels []uint8
	runs   []run
	// touching lists the pairs of runs that are adjacent and differ in label.
	touching [][2]int32
}

func findPatches(labels []uint8, width int) *patches {
	p := &patches{labels: labels}
	above := 0
	for rowStart := 0; rowStart < len(labels); rowStart += width {
		first := len(p.runs)
		eachRun(labels[rowStart:rowStart+width], func(from, to int) {
			start, end, here := rowStart+from, rowStart+to, len(p.runs)
			p.runs = append(p.runs, run{int32(start), int32(end), int32(here)})
			if here > first {
				p.meet(here-1, here)
			}
			for ; above < first && int(p.runs[above].start)+width < end; above++ {
				if p.meet(above, here); int(p.runs[above].end)+width > end {
					break
				}
			}
		})
	}
	return p
}

// eachRun visits the stretches of equal labels in a row.
func eachRun(labels []uint8, visit func(start, end int)) {
	for start, end := 0, 0; start < len(labels); start = end {
		eight := uint64(labels[start]) * 0x0101010101010101
		for end+8 <= len(labels) && binary.LittleEndian.Uint64(labels[end:]) == eight {
			end += 8
		}
		for end < len(labels) && labels[end] == labels[start] {
			end++
		}
		visit(start, end)
	}
}

func (p *patches) label(run int32) uint8 { return p.labels[p.runs[run].start] }

func (p *patches) meet(a, b int) {
	if p.label(int32(a)) != p.label(int32(b)) {
		p.touching = append(p.touching, [2]int32{int32(a), int32(b)})
		return
	}
	first, second := p.patchOf(int32(a)), p.patchOf(int32(b))
	p.runs[max(first, second)].parent = min(first, second)
}

func (p *patches) patchOf(run int32) int32 {
	for p.runs[run].parent != run {
		p.runs[run].parent = p.runs[p.runs[run].parent].parent
		run = p.runs[run].parent
	}
	return run
}

// areas returns the area of each patch, by its first run, and of each label's largest.
func (p *patches) areas() (area, largest []int32) {
	area, largest = make([]int32, len(p.runs)), make([]int32, MaxRegions)
	for i, r := range p.runs {
		patch := p.patchOf(int32(i))
		area[patch] += r.end - r.start
		largest[p.label(patch)] = max(largest[p.label(patch)], area[patch])
	}
	return area, largest
}

// labelsOfSize counts the labels that have a patch of at least the given area.
func (p *patches) labelsOfSize(least int) int {
	_, largest := p.areas()
	return len(slices.DeleteFunc(largest, func(area int32) bool { return int(area) < max(least, 1) }))
}

// removeSpecks gives each patch of fewer than least pixels to the largest that it
// touches. With keepLabels the largest patch of a label stays, however small.
func (p *patches) removeSpecks(least int, keepLabels bool) {
	area, largest := p.areas()
	least = min(least, int(slices.Max(largest)))
	// owner is the patch whose label a patch takes, or -1 while it has none.
	owner := slices.Repeat([]int32{-1}, len(area))
	for patch := range int32(len(area)) {
		if int(area[patch]) >= least || keepLabels && area[patch] == largest[p.label(patch)] {
			owner[patch] = patch
		}
	}
	for open := p.touching; len(open) > 0; {
		open = slices.DeleteFunc(open, func(pair [2]int32) bool { return owner[p.patchOf(pair[0])] >= 0 && owner[p.patchOf(pair[1])] >= 0 })
		settled := slices.Clone(owner)
		for _, pair := range open {
			speck, neighbor := p.patchOf(pair[0]), p.patchOf(pair[1])
			if settled[speck] >= 0 {
				speck, neighbor = neighbor, speck
			}
			if claim := settled[neighbor]; claim >= 0 && (owner[speck] < 0 || area[claim] > area[owner[speck]]) {
				owner[speck] = claim
			}
		}
	}
	for i, r := range p.runs {
		if patch := p.patchOf(int32(i)); owner[patch] != patch {
			fill(p.labels[r.start:r.end], p.label(owner[patch]))
		}
	}
}

// renumber numbers the labels in the order that they first appear, and returns their sizes.
func (p *patches) renumber() (sizes []int) {
	var numberPlusOne [MaxRegions]int
	for _, r := range p.runs {
		old := p.labels[r.start]
		if numberPlusOne[old] == 0 {
			sizes = append(sizes, 0)
			numberPlusOne[old] = len(sizes)
		}
		number := numberPlusOne[old] - 1
		if sizes[number] += int(r.end - r.start); number != int(old) {
			fill(p.labels[r.start:r.end], uint8(number))
		}
	}
	return sizes
}
