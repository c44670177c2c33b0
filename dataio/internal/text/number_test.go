package text

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// agreesWithStrconv tries a cell at the end of the data and before more of it, which take different paths.
func agreesWithStrconv(t *testing.T, cell string) {
	want, err := strconv.ParseFloat(cell, 64)
	valid := err == nil && strings.Trim(cell, "0123456789+-.eE") == "" && !strings.Contains(cell, "_")
	for _, tail := range []string{"", ",123456789012345678"} {
		got, end := ScanNumber([]byte(cell+tail), 0, '.')
		if ok := end == len(cell) && end > 0; ok != valid || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q gives %v and ends at %d; strconv gives %v, %v", cell, got, end, want, err)
		}
	}
}

var hardNumbers = []string{"", "-", ".", "-0", "+.5", "5.", "1e", "1e+", "e5", "0e999", "1e309", "4.9e-324", "1e-400", "1e23",
	"9007199254740993", "9007199254740993.0", "4503599627370497.5", "18446744073709551616", "9999999999999999999e-27",
	"0.000000000000000000001234", "00000000000000000000000.0", "1.00000000000000011102230246251565404236316680908203125"}

func TestNumbersEqualStrconv(t *testing.T) {
	for _, cell := range hardNumbers {
		agreesWithStrconv(t, cell)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		value := random.NormFloat64() * math.Pow(10, float64(random.IntN(40)-20))
		agreesWithStrconv(t, strconv.FormatFloat(value, "efg"[random.IntN(3)], random.IntN(22)-1, 64))
		// Halfway between two floats, and just beside it.
		half := strconv.FormatUint((1<<53|random.Uint64()>>11|1)*125+random.Uint64N(3)-1, 10)
		agreesWithStrconv(t, half[:len(half)-3]+"."+half[len(half)-3:])
	}
}

func FuzzScanNumber(f *testing.F) {
	for _, cell := range hardNumbers {
		f.Add(cell)
	}
	f.Fuzz(agreesWithStrconv)
}

func TestThousands(t *testing.T) {
	for _, c := range []struct {
		cell    string
		decimal byte
		want    float64
	}{
		{"1,234.5", '.', 1234.5}, {"-1.234.567,5", ',', -1234567.5}, {"12\u00a0345,5", ',', 12345.5}, {"1'000", '.', 1000},
		{"1,234", 0, 0}, {"1,23", '.', 0}, {"1,2345", '.', 0}, {"0,123", '.', 0}, {"1234,567", '.', 0}, {"1,234 567", '.', 0},
	} {
		if got, ok := ParseNumber([]byte(c.cell), c.decimal); ok != (c.want != 0) || ok && got != c.want {
			t.Errorf("%q gives %v, %t", c.cell, got, ok)
		}
	}
}
