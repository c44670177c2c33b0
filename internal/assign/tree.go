package assign

import (
	"slices"

	"github.com/ascfast/ascfast/internal/modelfile"
)

// Tree is nested clusterings, one of which is a table's. A row gets a leaf
// within its own cluster, and the leaf has a label at every level, so the rows' levels nest exactly.
type Tree struct {
	// Levels goes from coarse to fine, and Chosen is the table's place in it.
	Levels []Level
	Chosen int
	// Leaf is each anchor's cluster at the finest level, or [None].
	Leaf []int32

	// first is a leaf of each of the table's clusters.
	first []int32
}

// Level is one clustering of a tree.
type Level struct {
	Support float64
	// Labels is the cluster of each leaf.
	Labels []int32
}

// K returns the number of clusters.
func (l Level) K() int { return int(slices.Max(l.Labels)) + 1 }

// NewTree returns the tree of the given levels.
func NewTree(levels []Level, chosen int, leaf []int32) *Tree {
	t := &Tree{Levels: levels, Chosen: chosen, Leaf: leaf, first: make([]int32, levels[chosen].K())}
	for leaf, label := range slices.Backward(levels[chosen].Labels) {
		t.first[label] = int32(leaf)
	}
	return t
}

// Levels returns the table's tree. If none was set, that has the table's own level alone.
func (t *Table) Levels() *Tree {
	if t.Tree != nil {
		return t.Tree
	}
	own := Level{Labels: make([]int32, t.K())}
	for cluster := range own.Labels {
		own.Labels[cluster] = int32(cluster)
	}
	return NewTree([]Level{own}, 0, t.labels)
}

// AnchorLabels returns the cluster of each anchor, without a copy.
func (t *Table) AnchorLabels() []int32 { return t.labels }

// fill sets dst to a row's label at each level: those of its heaviest anchor that has the row's own label.
func (t *Tree) fill(dst []int32, label int32, anchors []int32, weights []float32) {
	if label == None {
		for level := range dst {
			dst[level] = None
		}
		return
	}
	leaf, heaviest := t.first[label], float32(-1)
	for j, anchor := range anchors {
		if own := t.Leaf[anchor]; own != None && t.Levels[t.Chosen].Labels[own] == label && weights[j] > heaviest {
			leaf, heaviest = own, weights[j]
		}
	}
	for level := range dst {
		dst[level] = t.Levels[level].Labels[leaf]
	}
}

func (t *Tree) encode(file *modelfile.File) {
	var supports []float64
	var labels [][]int32
	for _, level := range t.Levels {
		supports, labels = append(supports, level.Support), append(labels, level.Labels)
	}
	modelfile.PutLists(file, "tree", labels)
	modelfile.Put(file, "tree.support", supports)
	modelfile.Put(file, "tree.chosen", []int32{int32(t.Chosen)})
	modelfile.Put(file, "tree.leaf", t.Leaf)
}

// decodeTree returns the tree of a table with the given anchors and k, or nil if the file has none.
func decodeTree(file *modelfile.File, anchors, k int) *Tree {
	if !file.Has("tree") {
		return nil
	}
	labels, supports := modelfile.GetLists[int32](file, "tree"), modelfile.Get[float64](file, "tree.support")
	chosen, leaf := int(modelfile.GetOne[int32](file, "tree.chosen")), modelfile.Get[int32](file, "tree.leaf")
	if !file.Require(len(labels) == len(supports) && 0 <= chosen && chosen < len(labels), "tree") {
		return nil
	}
	leaves, levels := len(labels[0]), make([]Level, len(labels))
	for i := range levels {
		levels[i] = Level{supports[i], labels[i]}
		file.Require(len(labels[i]) == leaves && within(labels[i], 0, leaves), "tree")
	}
	if file.Err() != nil || !file.Require(len(leaf) == anchors && within(leaf, None, leaves) && levels[chosen].K() == k, "tree") {
		return nil
	}
	return NewTree(levels, chosen, leaf)
}

// within reports whether there are values, and all are at least lo and below hi.
func within(values []int32, lo, hi int) bool {
	return len(values) > 0 && int(slices.Min(values)) >= lo && int(slices.Max(values)) < hi
}
