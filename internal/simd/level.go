package simd

// Level names an instruction set. One that [Available] does not list runs as the next level down.
type Level uint8

// The levels, in rising order of speed.
const (
	None Level = iota
	NEON
	AVX2
	AVX512
	levels
)

var names = [levels]string{"none", "neon", "avx2", "avx512"}

// String returns the level's name as the command line spells it.
func (l Level) String() string {
	if l >= levels {
		return "unknown"
	}
	return names[l]
}

// Best returns the fastest level that this build can run on this processor.
func Best() Level { return tables[levels-1].level }

// Available lists the levels that this build can run on this processor,
// from None to the fastest.
func Available() []Level {
	var available []Level
	for l := range levels {
		if tables[l].level == l {
			available = append(available, l)
		}
	}
	return available
}

// VectorBits returns the width of the registers in which the level runs [Gemm]
// and [Level.Shortlist], or 0 if it has only their Go twins.
func (l Level) VectorBits() int { return tables[l].vectorBits }

// require guards the assembly, which checks no bounds.
func require(ok bool) {
	if !ok {
		panic("simd: slice lengths do not match the stated shape")
	}
}
