package neighbors

// best keeps the highest scores that it is offered, best first. Ties go to the lower index.
type best[T float32 | float64] struct {
	index []int32
	score []T
}

// reset empties the list, which then fills index.
func (b *best[T]) reset(index []int32) { b.index, b.score = index, b.score[:0] }

func (b *best[T]) full() bool { return len(b.score) == len(b.index) }

func (b *best[T]) offer(index int32, score T) {
	at := len(b.score)
	beats := func(rank int) bool { return score > b.score[rank] || score == b.score[rank] && index < b.index[rank] }
	if !b.full() {
		b.score = append(b.score, score)
	} else if at--; !beats(at) {
		return
	}
	for ; at > 0 && beats(at-1); at-- {
		b.index[at], b.score[at] = b.index[at-1], b.score[at-1]
	}
	b.index[at], b.score[at] = index, score
}

// scan offers every score above floor, under its position.
func (b *best[T]) scan(scores []T, floor T) {
	for at := firstAbove(scores, 0, floor); at < len(scores); at = firstAbove(scores, at+1, floor) {
		if b.offer(int32(at), scores[at]); b.full() {
			floor = b.score[len(b.score)-1]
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

// pad marks the slots that were not filled.
func (b *best[T]) pad() {
	for at := len(b.score); at < len(b.index); at++ {
		b.index[at] = None
	}
}
