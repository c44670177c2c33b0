package kernel

// Points is a set of points in float32, one after another.
type Points struct {
	Dim    int
	Values []float32
}

// NewPoints returns n points at the origin.
func NewPoints(n, dim int) Points { return Points{dim, make([]float32, n*dim)} }

// Len returns the number of points.
func (p Points) Len() int { return len(p.Values) / max(p.Dim, 1) }

// At returns point i, without a copy.
func (p Points) At(i int) []float32 { return p.Values[i*p.Dim : (i+1)*p.Dim] }

// Slice returns the points [lo, hi), without a copy.
func (p Points) Slice(lo, hi int) Points { return Points{p.Dim, p.Values[lo*p.Dim : hi*p.Dim]} }

// Pick returns a copy of the listed points.
func (p Points) Pick(ids []int32) Points {
	picked := NewPoints(len(ids), p.Dim)
	for i, id := range ids {
		copy(picked.At(i), p.At(int(id)))
	}
	return picked
}

// Neighbors lists, for each of a run of points, its Count nearest targets,
// nearest first, with their squared distances.
type Neighbors struct {
	Count    int
	Index    []int32
	Distance []float32
}

// NewNeighbors returns room for count neighbours of n points.
func NewNeighbors(n, count int) Neighbors {
	return Neighbors{count, make([]int32, n*count), make([]float32, n*count)}
}

// Len returns the number of points.
func (n Neighbors) Len() int { return len(n.Index) / max(n.Count, 1) }

// At returns the neighbours of point i, without a copy.
func (n Neighbors) At(i int) ([]int32, []float32) {
	return n.Index[i*n.Count : (i+1)*n.Count], n.Distance[i*n.Count : (i+1)*n.Count]
}

// Slice returns the neighbours of the points [lo, hi), without a copy.
func (n Neighbors) Slice(lo, hi int) Neighbors {
	return Neighbors{n.Count, n.Index[lo*n.Count : hi*n.Count], n.Distance[lo*n.Count : hi*n.Count]}
}

// Resize gives the lists room for so many points, with undefined contents.
func (n *Neighbors) Resize(points int) {
	n.Index, n.Distance = Resize(n.Index, points*n.Count), Resize(n.Distance, points*n.Count)
}
