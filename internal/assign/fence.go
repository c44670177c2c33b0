package assign

import (
	"math"

	"github.com/ascfast/ascfast/internal/modelfile"
)

// Fence tells the rows of a cluster from those that only lie nearest to it.
type Fence struct {
	// Radii has, for each anchor, the radius that holds a few rows, in the units of a row's distance.
	Radii []float32
	// Stray is 1 for the anchors of groups that stand apart but got no cluster.
	Stray []byte
	// Usual is the median sparsity of each cluster, and Limit, which is larger, that past which a row is an outlier.
	Usual, Limit []float32
}

// Sparsity returns the logarithm of the squared radius that holds a few rows round one with the given anchors and distance from them.
func Sparsity(radii []float32, anchors []int32, distance float32) float32 {
	var sum float64
	for _, anchor := range anchors {
		sum += float64(radii[anchor]) * float64(radii[anchor])
	}
	squared := sum/float64(max(len(anchors), 1)) + float64(distance)*float64(distance)
	return float32(math.Log(min(max(squared, 1e-200), 1e200)))
}

// remoteness is 0 for a row as sparse as is usual in its cluster, and more than 1 for an outlier. anchors has the nearest first.
func (f *Fence) remoteness(label int32, anchors []int32, distance float32) float32 {
	const ofStray = 1.25
	remoteness := (Sparsity(f.Radii, anchors, distance) - f.Usual[label]) / (f.Limit[label] - f.Usual[label])
	if len(anchors) == 0 || f.Stray[anchors[0]] != 0 {
		return max(remoteness, ofStray)
	}
	return remoteness
}

// belonging falls from nearly 1 for a usual row, through a half at the fence, towards 0.
func belonging(remoteness float32) float32 {
	const steepness = 6
	return float32(1 / (1 + math.Exp(steepness*float64(remoteness-1))))
}

func (f *Fence) encode(file *modelfile.File) {
	modelfile.Put(file, "fence.radii", f.Radii)
	modelfile.Put(file, "fence.stray", f.Stray)
	modelfile.Put(file, "fence.usual", f.Usual)
	modelfile.Put(file, "fence.limit", f.Limit)
}

// decodeFence returns the fence of a table with the given anchors and k, or nil if the file has none.
func decodeFence(file *modelfile.File, anchors, k int) *Fence {
	if !file.Has("fence.radii") {
		return nil
	}
	f := &Fence{
		Radii: modelfile.Get[float32](file, "fence.radii"), Stray: modelfile.Get[byte](file, "fence.stray"),
		Usual: modelfile.Get[float32](file, "fence.usual"), Limit: modelfile.Get[float32](file, "fence.limit"),
	}
	sound := len(f.Radii) == anchors && len(f.Stray) == anchors && len(f.Usual) == k && len(f.Limit) == k
	for cluster := 0; sound && cluster < k; cluster++ {
		sound = f.Limit[cluster] > f.Usual[cluster]
	}
	file.Require(sound, "fence")
	return f
}
