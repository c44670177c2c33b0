package members

import (
	"slices"

	"github.com/ascfast/ascfast/internal/frame/sample"
)

// Labels gives the cluster of each row, or -1 for none.
type Labels interface {
	// Get fills dst with the labels of the rows from first on.
	Get(first int, dst []int32) error
}

// Slice is labels in memory.
type Slice []int32

// Get copies labels to dst.
func (s Slice) Get(first int, dst []int32) error {
	copy(dst, s[first:])
	return nil
}

// Groups is the size of each cluster, and last the number of rows in none.
type Groups []int

// NewGroups returns the groups of n rows whose clusters have the given sizes.
func NewGroups(n int, sizes []int) Groups {
	for _, size := range sizes {
		n -= size
	}
	return append(slices.Clip(sizes), n)
}

// Count returns the groups of labels below k.
func Count(labels []int32, k int) Groups {
	groups := make(Groups, k+1)
	for _, label := range labels {
		groups[min(uint(label), uint(k))]++
	}
	return groups
}

// Rows returns the number of rows in all groups.
func (g Groups) Rows() (n int) {
	for _, size := range g {
		n += size
	}
	return n
}

const (
	// A probe reads so few labels that neighbours in the input, which are often alike, do not fill a sample.
	probeLabels = 8
	// probeCost is the number of labels that a scan reads in the time of one probe.
	probeCost  = 512
	scanLabels = 1 << 14
)

// Pick returns about quota(size) ascending rows of each group, spread evenly over the
// input, and at least one unless the group is empty. Of large groups it reads few labels.
func Pick(labels Labels, groups Groups, quota func(size int) int) ([][]int, error) {
	n, share := groups.Rows(), 0.0
	for _, size := range groups {
		if size > 0 {
			share = max(share, float64(quota(size))/float64(size))
		}
	}
	if probes := int(share*float64(n)/probeLabels) + 1; probes*probeCost < n {
		p := newPicker(labels, groups, quota, float64(probes*probeLabels)/float64(n))
		for _, start := range sample.Positions(n/probeLabels, probes, 0) {
			if err := p.read(start*probeLabels, probeLabels); err != nil {
				return nil, err
			}
		}
		if p.complete(groups) {
			return p.rows, nil
		}
	}
	p := newPicker(labels, groups, quota, 1)
	for first := 0; first < n; first += scanLabels {
		if err := p.read(first, min(scanLabels, n-first)); err != nil {
			return nil, err
		}
	}
	return p.rows, nil
}

// picker takes each group's rows at even steps.
type picker struct {
	labels Labels
	block  []int32
	rows   [][]int
	// step and wait count rows in units of 1/oneRow.
	step, wait []int64
}

const oneRow = 1 << 10

// newPicker returns the picker that will see the given share of all rows.
func newPicker(labels Labels, groups Groups, quota func(size int) int, seen float64) *picker {
	p := &picker{labels: labels, rows: make([][]int, len(groups)), step: make([]int64, len(groups)), wait: make([]int64, len(groups))}
	for g, size := range groups {
		wanted := max(min(quota(size), size), 1)
		p.step[g] = max(int64(oneRow*seen*float64(size)/float64(wanted)), oneRow)
		p.wait[g], p.rows[g] = p.step[g]/2, make([]int, 0, wanted+1)
	}
	return p
}

func (p *picker) read(first, count int) error {
	p.block = slices.Grow(p.block[:0], count)[:count]
	if err := p.labels.Get(first, p.block); err != nil {
		return err
	}
	wait := p.wait
	for i, label := range p.block {
		g := min(uint(label), uint(len(wait)-1))
		if wait[g] -= oneRow; wait[g] < 0 {
			wait[g] += p.step[g]
			p.rows[g] = append(p.rows[g], first+i)
		}
	}
	return nil
}

func (p *picker) complete(groups Groups) bool {
	for g, size := range groups {
		if size > 0 && len(p.rows[g]) == 0 {
			return false
		}
	}
	return true
}
