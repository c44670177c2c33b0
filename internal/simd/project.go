package simd

// Project sets dst (n × width) to points (n × dim) times basis (dim × width),
// all row-major, where n is len(points)/dim and width is a multiple of Lanes.
func (l Level) Project(dst, points []float32, dim int, basis []float32, width int) {
	require(dim > 0 && width > 0 && width%Lanes == 0 && len(points)%dim == 0 &&
		len(basis) >= dim*width && len(dst) >= len(points)/dim*width)
	l.project(dst, points, dim, basis, width)
}

func projectGo(dst, points []float32, dim int, basis []float32, width int) {
	for i := range len(points) / dim {
		point := points[i*dim:][:dim]
		for first := 0; first < width; first += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for j, x := range point {
				at := j*width + first
				b := (*[8]float32)(basis[at : at+8])
				s0 += x * b[0]
				s1 += x * b[1]
				s2 += x * b[2]
				s3 += x * b[3]
				s4 += x * b[4]
				s5 += x * b[5]
				s6 += x * b[6]
				s7 += x * b[7]
			}
			*(*[8]float32)(dst[i*width+first:]) = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}
