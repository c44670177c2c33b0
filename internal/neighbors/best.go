package neighbors

// best keeps the highest scores that it is offered. Ties go to the lower index.
type best[T float32 | float64] struct {
	count int
	// heap has the worst at its root, until finish sorts it with the best first.
	heap []scored[T]
}

type scored[T float32 | float64] struct {
	index int32
	score T
}

func (a scored[T]) beats(b scored[T]) bool {
	return a.score > b.score || a.score == b.score && a.index < b.index
}

func (b *best[T]) reset(count int) { b.count, b.heap = count, b.heap[:0] }

func (b *best[T]) offer(index int32, score T) {
	offered := scored[T]{index, score}
	if len(b.heap) == b.count {
		if offered.beats(b.heap[0]) {
			replaceRoot(b.heap, offered)
		}
		return
	}
	at := len(b.heap)
	for b.heap = append(b.heap, offered); at > 0 && b.heap[(at-1)/2].beats(offered); at = (at - 1) / 2 {
		b.heap[at] = b.heap[(at-1)/2]
	}
	b.heap[at] = offered
}

func replaceRoot[T float32 | float64](heap []scored[T], entry scored[T]) {
	at := 0
	for child := 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && heap[child].beats(heap[child+1]) {
			child++
		}
		if !entry.beats(heap[child]) {
			break
		}
		heap[at] = heap[child]
	}
	heap[at] = entry
}

// scan offers every score above floor, under its position.
func (b *best[T]) scan(scores []T, floor T) {
	for at := firstAbove(scores, 0, floor); at < len(scores); at = firstAbove(scores, at+1, floor) {
		if b.offer(int32(at), scores[at]); len(b.heap) == b.count {
			floor = b.heap[0].score
		}
	}
}

// firstAbove returns the first position from at on whose score is above floor, or len(scores).
func firstAbove[T float32 | float64](scores []T, at int, floor T) int {
	for ; at+8 <= len(scores); at += 8 {
		s := (*[8]T)(scores[at : at+8])
		if s[0] > floor || s[1] > floor || s[2] > floor || s[3] > floor ||
			s[4] > floor || s[5] > floor || s[6] > floor || s[7] > floor {
			break
		}
	}
	for at < len(scores) && !(scores[at] > floor) {
		at++
	}
	return at
}

// finish returns what was kept, best first, and fills index with it and then with None.
func (b *best[T]) finish(index []int32) []scored[T] {
	for end := len(b.heap) - 1; end > 0; end-- {
		last := b.heap[end]
		b.heap[end] = b.heap[0]
		replaceRoot(b.heap[:end], last)
	}
	for rank := range index {
		if index[rank] = None; rank < len(b.heap) {
			index[rank] = b.heap[rank].index
		}
	}
	return b.heap
}
