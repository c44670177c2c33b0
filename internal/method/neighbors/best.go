package neighbors

import "github.com/ascfast/ascfast/kernel"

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
func scan(b *best[float32], level kernel.SIMD, scores []float32, floor float32) {
	for at := level.FirstAbove(scores, floor); at < len(scores); at += 1 + level.FirstAbove(scores[at+1:], floor) {
		if b.offer(int32(at), scores[at]); len(b.heap) == b.count {
			floor = b.heap[0].score
		}
	}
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
