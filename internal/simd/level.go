package simd

//go:generate go run -C gen . -out ../kernels_amd64.s

// Level names an instruction set. Use only those that [Available] lists.
type Level uint8

// The levels, in rising order of speed.
const (
	None Level = iota
	NEON
	AVX2
)

// String returns the level's name as the command line spells it.
func (l Level) String() string {
	switch l {
	case None:
		return "none"
	case NEON:
		return "neon"
	case AVX2:
		return "avx2"
	}
	return "unknown"
}

// Best returns the fastest level that this build can run on this processor.
func Best() Level {
	best := AVX2
	for !best.available() {
		best--
	}
	return best
}

// Available lists the levels that this build can run on this processor,
// from None to the fastest.
func Available() []Level {
	var levels []Level
	for l := None; l <= AVX2; l++ {
		if l.available() {
			levels = append(levels, l)
		}
	}
	return levels
}

// require guards the assembly, which checks no bounds.
func require(ok bool) {
	if !ok {
		panic("simd: slice lengths do not match the stated shape")
	}
}
