package rows

// Source is a table of numbers that can be read in blocks of rows.
type Source interface {
	// Dims returns the size of the table.
	Dims() (rows, columns int)
	// Read returns the rows [first, first+count). The block may point into the
	// source or into scratch, and is only read, until scratch is next used.
	// Several goroutines call Read at once, each with its own scratch.
	Read(first, count int, scratch *Scratch) (Block, error)
}

// Block holds consecutive rows, one after another, in exactly one of Float32
// and Float64. Equal values give equal results in either.
type Block struct {
	Float32 []float32
	Float64 []float64
	// Remainders, unless nil, has what each value lost in becoming Float64, as whole numbers past 2⁵³ do.
	Remainders []float64
	// Weights has one weight a row, or is nil where every row counts once.
	Weights []float64
}

// Slice returns the rows [lo, hi) of a block with the given number of columns.
func (b Block) Slice(lo, hi, columns int) Block {
	if b.Float32 != nil {
		b.Float32 = b.Float32[lo*columns : hi*columns]
	} else {
		b.Float64 = b.Float64[lo*columns : hi*columns]
	}
	if b.Remainders != nil {
		b.Remainders = b.Remainders[lo*columns : hi*columns]
	}
	if b.Weights != nil {
		b.Weights = b.Weights[lo:hi]
	}
	return b
}

// Len returns the number of values in the block.
func (b Block) Len() int { return len(b.Float32) + len(b.Float64) }

// At returns the i-th value of the block.
func (b Block) At(i int) float64 {
	if b.Float32 != nil {
		return float64(b.Float32[i])
	}
	return b.Float64[i]
}

// Scratch is memory that one reader reuses from block to block. The zero value
// is ready. Each method returns n elements with undefined contents.
type Scratch struct {
	bytes               []byte
	singles             []float32
	doubles             []float64
	weights, remainders []float64
}

// Bytes returns room for undecoded data.
func (s *Scratch) Bytes(n int) []byte { return resize(&s.bytes, n) }

// Float32 returns room for Block.Float32.
func (s *Scratch) Float32(n int) []float32 { return resize(&s.singles, n) }

// Float64 returns room for Block.Float64.
func (s *Scratch) Float64(n int) []float64 { return resize(&s.doubles, n) }

// Remainders returns room for Block.Remainders.
func (s *Scratch) Remainders(n int) []float64 { return resize(&s.remainders, n) }

// Weights returns room for Block.Weights.
func (s *Scratch) Weights(n int) []float64 { return resize(&s.weights, n) }

func resize[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, n, n+n/4)
	}
	return (*buffer)[:n]
}
