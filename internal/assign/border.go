package assign

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/kernel"
)

// Border is a second, finer tier of anchors: points that lie between clusters, with their labels.
// A dense row takes the label of the nearest one that is filed under its first anchor, if there are any.
type Border struct {
	Points kernel.Points
	Labels []int32
	// Offsets has the start of each anchor's points, and then their end.
	Offsets []int32
}

// SetBorder gives a table that is not yet in use its border, which may be nil.
func (t *Table) SetBorder(b *Border) {
	t.border, t.firm = b, slices.Clone(t.labels)
	for anchor := 0; b != nil && anchor < len(t.firm); anchor++ {
		if b.Offsets[anchor] < b.Offsets[anchor+1] {
			t.firm[anchor] = Disputed
		}
	}
}

// byBorder returns the label that the border gives a point with the given anchors, or [Disputed] if it has no say.
func (t *Table) byBorder(level kernel.SIMD, point []float32, anchors []int32) int32 {
	b := t.border
	if b == nil {
		return Disputed
	}
	label, least := int32(Disputed), float32(math.Inf(1))
	for i := b.Offsets[anchors[0]]; i < b.Offsets[anchors[0]+1]; i++ {
		if distance := level.SquaredDistance(point, b.Points.At(int(i))); distance < least {
			label, least = b.Labels[i], distance
		}
	}
	return label
}

func (w *denseWorker) Overrule(i int, anchors []int32) int32 {
	return w.table.byBorder(w.level, w.points.At(i), anchors)
}

// keep returns the border of only the listed clusters, which ascend.
func (b *Border) keep(kept []int32) *Border {
	if b == nil {
		return nil
	}
	rest := &Border{Points: kernel.Points{Dim: b.Points.Dim}, Offsets: []int32{0}}
	for anchor, end := range b.Offsets[1:] {
		for i := b.Offsets[anchor]; i < end; i++ {
			if number, found := slices.BinarySearch(kept, b.Labels[i]); found {
				rest.Add(b.Points.At(int(i)), int32(number))
			}
		}
		rest.EndAnchor()
	}
	return rest
}

// Add files a point under the anchor that is being filled.
func (b *Border) Add(point []float32, label int32) {
	b.Points.Values, b.Labels = append(b.Points.Values, point...), append(b.Labels, label)
}

// EndAnchor moves on to the next anchor.
func (b *Border) EndAnchor() { b.Offsets = append(b.Offsets, int32(len(b.Labels))) }

func (b *Border) encode(file *modelfile.File) {
	modelfile.Put(file, "border", b.Points.Values)
	modelfile.Put(file, "border.labels", b.Labels)
	modelfile.Put(file, "border.offsets", b.Offsets)
}

// decodeBorder returns the border of a model file, or nil if it has none.
func decodeBorder(file *modelfile.File, anchors, k int) *Border {
	if !file.Has("border") || !file.Require(string(modelfile.Get[byte](file, "kind")) == DenseKind, "border") {
		return nil
	}
	b := &Border{
		Points: kernel.Points{Dim: len(modelfile.Get[float32](file, "anchors")) / anchors, Values: modelfile.Get[float32](file, "border")},
		Labels: modelfile.Get[int32](file, "border.labels"), Offsets: modelfile.Get[int32](file, "border.offsets"),
	}
	file.Require(len(b.Points.Values) == len(b.Labels)*b.Points.Dim, "border")
	file.Require(!slices.ContainsFunc(b.Labels, func(label int32) bool { return label < 0 || int(label) >= k }), "border.labels")
	file.Require(len(b.Offsets) == anchors+1 && b.Offsets[0] == 0 && slices.IsSorted(b.Offsets) && int(b.Offsets[anchors]) == len(b.Labels), "border.offsets")
	if file.Err() != nil {
		return nil
	}
	return b
}
