package simd

// Nearest merges candidates into each lane's list of its s nearest targets.
//
// distance and index are s × Lanes, slot-major, ascending by squared distance;
// a fresh search starts them at +Inf and -1, and no distance may be negative.
// candidates are row numbers of targets and must be in range. Any order works,
// but the likeliest first is fastest. A tie goes to the earlier candidate in
// every slot, and a NaN distance is passed over.
func (l Level) Nearest(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32) {
	require(len(distance) > 0 && len(distance)%Lanes == 0 && len(index) == len(distance) &&
		dim > 0 && len(panel) >= dim*Lanes)
	nearest := tables[l].nearestFew
	if len(distance) == Lanes {
		nearest = tables[l].nearestOne
	}
	nearest(lend(distance), lend(index), lend(panel), lend(targets), dim, lend(candidates))
}

// Distances sets dst[c*Lanes+lane] to the squared distance from each lane to
// the target candidates[c], which must be in range. The bits are those that
// [Level.Nearest] computes.
func (l Level) Distances(dst, panel, targets []float32, dim int, candidates []int32) {
	require(len(dst) >= len(candidates)*Lanes && dim > 0 && len(panel) >= dim*Lanes)
	tables[l].distances(lend(dst), lend(panel), lend(targets), dim, lend(candidates))
}

func nearestGo(distance []float32, index []int32, panel, targets []float32, dim int, candidates []int32) {
	last := len(distance) - Lanes
	worst := (*[Lanes]float32)(distance[last:])
	var found [Lanes]float32
	for _, candidate := range candidates {
		laneDistances(&found, panel, targets[int(candidate)*dim:][:dim])
		for lane, d := range &found {
			if d < worst[lane] {
				insert(distance, index, last+lane, Lanes, d, candidate)
			}
		}
	}
}

// insert puts a candidate into the list that ends at the given place, and whose slots lie lanes apart.
func insert(distance []float32, index []int32, at, lanes int, d float32, candidate int32) {
	for ; at >= lanes && d < distance[at-lanes]; at -= lanes {
		distance[at], index[at] = distance[at-lanes], index[at-lanes]
	}
	distance[at], index[at] = d, candidate
}

func distancesGo(dst, panel, targets []float32, dim int, candidates []int32) {
	for c, candidate := range candidates {
		laneDistances((*[Lanes]float32)(dst[c*Lanes:]), panel, targets[int(candidate)*dim:][:dim])
	}
}

// laneDistances takes four lanes and two columns at a time. With more, the
// compiler spills the sums.
func laneDistances(dst *[Lanes]float32, panel, target []float32) {
	for first := 0; first < Lanes; first += 4 {
		var s0, s1, s2, s3 float32
		at := first
		for j := 1; j < len(target); j, at = j+2, at+2*Lanes {
			x, t, u := panel[at:at+Lanes+4:at+Lanes+4], target[j-1], target[j]
			s0 += square(x[0]-t) + square(x[Lanes]-u)
			s1 += square(x[1]-t) + square(x[Lanes+1]-u)
			s2 += square(x[2]-t) + square(x[Lanes+2]-u)
			s3 += square(x[3]-t) + square(x[Lanes+3]-u)
		}
		if len(target)%2 == 1 {
			x, t := panel[at:at+4:at+4], target[len(target)-1]
			s0 += square(x[0] - t)
			s1 += square(x[1] - t)
			s2 += square(x[2] - t)
			s3 += square(x[3] - t)
		}
		dst[first], dst[first+1], dst[first+2], dst[first+3] = s0, s1, s2, s3
	}
}

func square(x float32) float32 { return x * x }
