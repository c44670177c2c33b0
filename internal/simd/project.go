package simd

// Project sets dst (n × width) to points (n × dim) times basis (dim × width),
// all row-major, where n is len(points)/dim and width is a multiple of Lanes.
func (l Level) Project(dst, points []float32, dim int, basis []float32, width int) {
	require(dim > 0 && width > 0 && width%Lanes == 0 && len(points)%dim == 0 &&
		len(basis) >= dim*width && len(dst) >= len(points)/dim*width)
	tables[l].project(lend(dst), lend(points), dim, lend(basis), width)
}

// projectGo takes two points and two outputs at a time, which measures fastest.
func projectGo(dst, points []float32, dim int, basis []float32, width int) {
	n := len(points) / dim
	for i := 0; i < n; i += 2 {
		k := min(i+1, n-1)
		p, q := points[i*dim:][:dim], points[k*dim:][:dim]
		for first := 0; first < width; first += 2 {
			var p0, p1, q0, q1 float32
			at := first
			for j, x := range p {
				b, y := basis[at:at+2:at+2], q[j]
				p0, p1, q0, q1 = p0+x*b[0], p1+x*b[1], q0+y*b[0], q1+y*b[1]
				at += width
			}
			dst[i*width+first], dst[i*width+first+1] = p0, p1
			dst[k*width+first], dst[k*width+first+1] = q0, q1
		}
	}
}
