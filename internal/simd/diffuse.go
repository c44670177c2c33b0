package simd

// Float is a precision that the block kernels run in.
type Float interface{ float32 | float64 }

// BlockColumns divides the width of every block of vectors.
const BlockColumns = 8

// Graph is the operator (Ax)ᵢ = Groundᵢ·xᵢ + Σⱼ Weightsᵢⱼ·(xᵢ - xⱼ), in
// compressed rows. Summing differences keeps a Laplacian's tiny eigenvalues,
// which D·x - W·x would round away. Offsets and Indices must be in range.
type Graph[T Float] struct {
	Offsets []int64
	Indices []int32
	Weights []T
	Ground  []T
	// Scattered says that neighbours' rows are seldom in cache, and worth prefetching.
	Scattered bool
}

// Step holds the coefficients of A·(Ax) + X·x + Z·z.
type Step[T Float] struct{ A, X, Z T }

// Diffuse sets the rows [lo, hi) of dst to k.A·(Ax) + k.X·x + k.Z·z. The three
// blocks have a row of the given width for each node, and dst may be z but not
// x. A column's bits do not depend on the width.
func Diffuse[T Float](l Level, dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int) {
	n := len(g.Ground)
	require(width > 0 && width%BlockColumns == 0 && min(len(dst), len(x), len(z)) >= n*width &&
		0 <= lo && lo <= hi && hi <= n && len(g.Offsets) == n+1 &&
		g.Offsets[n] <= int64(min(len(g.Indices), len(g.Weights))))
	if lo < hi {
		blocksOf[T](l).diffuse(dst, x, z, width, g, k, lo, hi)
	}
}

func diffuseGo[T Float](dst, x, z []T, width int, g *Graph[T], k Step[T], lo, hi int) {
	for i := lo; i < hi; i++ {
		indices := g.Indices[g.Offsets[i]:g.Offsets[i+1]]
		weights := g.Weights[g.Offsets[i]:][:len(indices)]
		for first := 0; first < width; first += 4 {
			at := i*width + first
			own := (*[4]T)(x[at : at+4])
			x0, x1, x2, x3, ground := own[0], own[1], own[2], own[3], g.Ground[i]
			s0, s1, s2, s3 := ground*x0, ground*x1, ground*x2, ground*x3
			for e, j := range indices {
				from := int(j)*width + first
				other, w := (*[4]T)(x[from:from+4]), weights[e]
				s0 += w * (x0 - other[0])
				s1 += w * (x1 - other[1])
				s2 += w * (x2 - other[2])
				s3 += w * (x3 - other[3])
			}
			last, out := (*[4]T)(z[at:at+4]), (*[4]T)(dst[at:at+4])
			out[0] = k.A*s0 + k.X*x0 + k.Z*last[0]
			out[1] = k.A*s1 + k.X*x1 + k.Z*last[1]
			out[2] = k.A*s2 + k.X*x2 + k.Z*last[2]
			out[3] = k.A*s3 + k.X*x3 + k.Z*last[3]
		}
	}
}
