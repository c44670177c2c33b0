package method

import (
	"slices"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/cut"
)

// treeOf returns the levels of a clustering in the numbering of its table, which may
// have dropped clusters or reordered them. It is nil if the clustering has no levels.
func treeOf(found *cut.Clustering, table *assign.Table) *assign.Tree {
	chosen := slices.IndexFunc(found.Levels, func(l cut.Level) bool { return l.K == len(found.Sizes) })
	if chosen < 0 {
		return nil
	}
	own, finest := table.AnchorLabels(), found.Levels[len(found.Levels)-1]
	home := homes(own, found.Labels, table.K())
	// members has an anchor of each leaf.
	var members []int32
	leaf, number := slices.Repeat([]int32{assign.None}, len(own)), slices.Repeat([]int32{assign.None}, finest.K)
	for anchor, fine := range finest.Labels {
		if home[own[anchor]] != found.Labels[anchor] {
			continue
		}
		if number[fine] == assign.None {
			number[fine], members = int32(len(members)), append(members, int32(anchor))
		}
		if own[members[number[fine]]] == own[anchor] {
			leaf[anchor] = number[fine]
		}
	}
	var levels []assign.Level
	ours := assign.Level{Support: found.Levels[chosen].Support, Labels: pick(own, members)}
	if len(usedClusters(ours.Labels, table.K())) < table.K() {
		return nil
	}
	for i, from := range found.Levels {
		level := assign.Level{Support: from.Support, Labels: pick(from.Labels, members)}
		if k := cut.Renumber(level.Labels); i == chosen {
			levels = append(levels, ours)
		} else if k != table.K() && (levels == nil || k > levels[len(levels)-1].K()) {
			levels = append(levels, level)
		}
	}
	return assign.NewTree(levels, slices.IndexFunc(levels, func(l assign.Level) bool { return l.K() == table.K() }), leaf)
}

// homes returns, for each of the k clusters of own, the label in other that most of its members have.
func homes(own, other []int32, k int) []int32 {
	// This is the majority vote of Boyer and Moore.
	home, lead := make([]int32, k), make([]int, k)
	for i, cluster := range own {
		if lead[cluster] == 0 {
			home[cluster] = other[i]
		}
		if home[cluster] == other[i] {
			lead[cluster]++
		} else {
			lead[cluster]--
		}
	}
	return home
}

func pick(labels, at []int32) []int32 {
	picked := make([]int32, len(at))
	for i, place := range at {
		picked[i] = labels[place]
	}
	return picked
}

// RowLevels gives each row the labels of its node, for a clustering without a model. It numbers each
// level's clusters by their first rows, and returns the place of the clustering's own. nodeOf is nil where every row is a node.
// With outliers, strays get [assign.None].
func RowLevels(found *cut.Clustering, nodeOf []int32, outliers bool) (levels []cut.Level, chosen int) {
	if levels = slices.Clone(found.Levels); levels == nil {
		levels = []cut.Level{{K: len(found.Sizes), Labels: found.Labels}}
	}
	for i := range levels {
		level := &levels[i]
		if level.K == len(found.Sizes) {
			chosen = i
		}
		for node := 0; outliers && node < len(found.Stray); node++ {
			if found.Stray[node] {
				level.Labels[node] = assign.None
			}
		}
		if nodeOf != nil {
			level.Labels = pick(level.Labels, nodeOf)
		}
		level.K = cut.Renumber(level.Labels)
	}
	return levels, chosen
}
