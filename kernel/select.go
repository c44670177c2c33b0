package kernel

// Select returns the value of the given rank, from 0 for the smallest, in
// linear expected time. It reorders values, which must hold no NaN.
func Select[T float32 | float64](values []T, rank int) T {
	for lo, hi := 0, len(values)-1; lo < hi; {
		pivot := values[rank]
		i, j := lo, hi
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < rank {
			lo = i
		}
		if rank < i {
			hi = j
		}
	}
	return values[rank]
}
