package simd

import "math"

// AddWidened adds weight*src[i] to dst[i], in float64.
func (l Level) AddWidened(dst []float64, src []float32, weight float32) {
	require(len(dst) == len(src))
	tables[l].addWidened(lend(dst), lend(src), float64(weight))
}

func addWidenedGo(dst []float64, src []float32, weight float64) {
	dst = dst[:len(src)]
	for i, x := range src {
		dst[i] += weight * float64(x)
	}
}

// Savings returns Σ weightsᵢ·max(nowᵢ - offeredᵢ, 0): what a new centre would
// take off the inertia of k-means. now is whole panels, and those of offered lie stride apart.
func (l Level) Savings(now, weights, offered []float32, stride int) float32 {
	require(len(now) > 0 && len(now)%Lanes == 0 && len(weights) == len(now) &&
		stride >= 0 && len(offered) >= (len(now)/Lanes-1)*stride+Lanes)
	return tables[l].savings(lend(now), lend(weights), lend(offered), stride)
}

func savingsGo(now, weights, offered []float32, stride int) (total float32) {
	for panel := range len(now) / Lanes {
		now, weights := (*[Lanes]float32)(now[panel*Lanes:]), (*[Lanes]float32)(weights[panel*Lanes:])
		var sum float32
		for lane, distance := range (*[Lanes]float32)(offered[panel*stride:]) {
			sum += weights[lane] * positivePart(now[lane]-distance)
		}
		total += sum
	}
	return total
}

// positivePart is max(x, 0) without a branch or the care for NaN.
func positivePart(x float32) float32 {
	bits := int32(math.Float32bits(x))
	return math.Float32frombits(uint32(bits &^ (bits >> 31)))
}
