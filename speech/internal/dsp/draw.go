package dsp

// Draw picks at most count items, in order, by equal steps through the running
// sum of their weights. It also returns the weight that each pick stands for.
// Where count suffices, it picks every item that has weight.
func Draw(weights []float64, count int) (picks []int, stands []float64) {
	var total float64
	for i, w := range weights {
		if w > 0 {
			total, picks, stands = total+w, append(picks, i), append(stands, w)
		}
	}
	if len(picks) <= count {
		return picks, stands
	}
	picks, stands = nil, nil
	step := total / float64(count)
	sum := step / 2
	for i, w := range weights {
		if sum += w; sum >= step {
			steps := float64(int(sum / step))
			sum -= steps * step
			picks, stands = append(picks, i), append(stands, steps*step)
		}
	}
	return picks, stands
}
