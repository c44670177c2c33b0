package cut

import (
	"slices"

	"github.com/ascfast/ascfast/sparse"
)

// partition is a labelling of a graph's nodes, with the sums that its normalised cut needs.
type partition struct {
	w     *sparse.CSR[float64]
	label []int32
	// volume is each cluster's degree, and inner the part of it that stays inside.
	volume, inner []float64
}

// newPartition numbers the clusters in order of appearance, and splits any
// that spans several groups: the pieces share no link to be judged by.
func newPartition(w *sparse.CSR[float64], degree []float64, labels, group []int32) *partition {
	p := &partition{w: w, label: make([]int32, len(labels))}
	type piece struct{ group, number int32 }
	pieces := make([][]piece, slices.Max(labels)+1)
	var count int32
	for i, label := range labels {
		at := slices.IndexFunc(pieces[label], func(p piece) bool { return p.group == group[i] })
		if at < 0 {
			at, pieces[label] = len(pieces[label]), append(pieces[label], piece{group[i], count})
			count++
		}
		p.label[i] = pieces[label][at].number
	}
	p.volume, p.inner = make([]float64, count), make([]float64, count)
	for i, label := range p.label {
		p.volume[label] += degree[i]
		others, weights := w.Row(i)
		var inner float64
		for at, other := range others {
			if p.label[other] == label {
				inner += weights[at]
			}
		}
		p.inner[label] += inner
	}
	return p
}

// cut returns the normalised cut: the share of each cluster's degree that leaves it, summed.
func (p *partition) cut() (sum float64) {
	for c, volume := range p.volume {
		sum += 1 - p.inner[c]/volume
	}
	return sum
}

// mergeDown joins the linked pair that lowers the cut most, until k clusters are left.
func (p *partition) mergeDown(k int) {
	if len(p.volume) <= k {
		return
	}
	links := p.clusterLinks()
	for len(p.volume) > k {
		var keep, drop int32 = -1, -1
		var best, shared float64
		for a, row := range links {
			for _, l := range row {
				b := l.cluster
				gain := (p.inner[a]+p.inner[b]+2*l.weight)/(p.volume[a]+p.volume[b]) - p.inner[a]/p.volume[a] - p.inner[b]/p.volume[b]
				if int(b) > a && (keep < 0 || gain > best) {
					keep, drop, best, shared = int32(a), b, gain, l.weight
				}
			}
		}
		if keep < 0 {
			return
		}
		p.inner[keep] += p.inner[drop] + 2*shared
		p.volume[keep] += p.volume[drop]
		p.inner, p.volume = without(p.inner, drop), without(p.volume, drop)
		renumber := func(c int32) int32 {
			if c == drop {
				return keep
			} else if c > drop {
				return c - 1
			}
			return c
		}
		for i, label := range p.label {
			p.label[i] = renumber(label)
		}
		links[keep] = append(links[keep], links[drop]...)
		links = without(links, drop)
		for a, row := range links {
			links[a] = row[:0]
			for _, l := range row {
				if l.cluster = renumber(l.cluster); l.cluster == keep || int32(a) == keep {
					links[a] = addLink(links[a], l.cluster, l.weight)
				} else {
					links[a] = append(links[a], l)
				}
			}
		}
	}
}

func without[T any](values []T, at int32) []T { return slices.Delete(values, int(at), int(at)+1) }

type link struct {
	cluster int32
	weight  float64
}

func addLink(links []link, cluster int32, weight float64) []link {
	for at := range links {
		if links[at].cluster == cluster {
			links[at].weight += weight
			return links
		}
	}
	return append(links, link{cluster, weight})
}

func (p *partition) clusterLinks() [][]link {
	links := make([][]link, len(p.volume))
	for i, label := range p.label {
		others, weights := p.w.Row(i)
		for at, other := range others {
			if p.label[other] != label {
				links[label] = addLink(links[label], p.label[other], weights[at])
			}
		}
	}
	return links
}
