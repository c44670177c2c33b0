package text

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// maxDigits is how many decimal digits always fit in a uint64.
const maxDigits = 19

var (
	powersOfTen = [...]float64{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
		1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}
	powersOfFive = [...]uint64{1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125,
		1e10 >> 10, 1e11 >> 11, 1e12 >> 12, 1e13 >> 13, 1e14 >> 14, 1e15 >> 15, 1e16 >> 16, 1e17 >> 17, 1e18 >> 18,
		1e19 >> 19, 1e20 >> 20, 1e21 >> 21, 1e22 >> 22, 1e23 >> 23, 1e24 >> 24, 1e25 >> 25, 1e26 >> 26, 1e27 >> 27}
)

// ScanNumber reads the decimal number at data[start:], which mark splits into
// whole and fraction. It returns strconv's value and the number's end, which is
// start where there is no finite number.
func ScanNumber(data []byte, start int, mark byte) (float64, int) {
	i, sign := start, uint64(0)
	if i < len(data) {
		// Signs are random, so a branch on them would be mispredicted.
		if data[i] == '-' {
			sign = 1
		}
		if i += int(sign); sign == 0 && data[i] == '+' {
			i++
		}
	}
	first, mantissa, exponent := i, uint64(0), 0
	for ; i < len(data) && data[i]-'0' < 10; i++ {
		mantissa = mantissa*10 + uint64(data[i]-'0')
	}
	digits := i - first
	if i < len(data) && data[i] == mark {
		i++
		fraction := i
		// Sixteen digits are read without a branch on their number, which varies from cell to cell.
		if i+16 <= len(data) {
			high, n := digitsIn(binary.LittleEndian.Uint64(data[i:]))
			low, m := digitsIn(binary.LittleEndian.Uint64(data[i+8:]) & -uint64(n>>3))
			mantissa = (mantissa*(powersOfFive[n&15]<<(n&15))+eightDigits(high))*(powersOfFive[m&15]<<(m&15)) + eightDigits(low)
			i += n + m
		}
		for ; i < len(data) && data[i]-'0' < 10; i++ {
			mantissa = mantissa*10 + uint64(data[i]-'0')
		}
		digits, exponent = digits+i-fraction, fraction-i
	}
	if digits == 0 {
		return 0, start
	}
	for j := first; digits > maxDigits && (data[j] == '0' || data[j] == mark); j++ {
		if data[j] == '0' {
			digits--
		}
	}
	if i+1 < len(data) && data[i]|0x20 == 'e' {
		var power int
		power, i = scanExponent(data, i)
		exponent += power
	}
	var value float64
	switch {
	case digits > maxDigits:
		return scanSlowly(data, start, i, mark)
	case mantissa < 1<<53 && uint(-exponent) < uint(len(powersOfTen)):
		value = float64(int64(mantissa)) / powersOfTen[-exponent]
	case mantissa < 1<<53 && uint(exponent) < uint(len(powersOfTen)):
		value = float64(int64(mantissa)) * powersOfTen[exponent]
	case mantissa != 0 && uint(-exponent) < uint(len(powersOfFive)):
		value = divide(mantissa, -exponent)
	default:
		return scanSlowly(data, start, i, mark)
	}
	return math.Float64frombits(math.Float64bits(value) | sign<<63), i
}

// digitsIn returns the values of the digits that a word of text begins with, after as many zeros as make eight, and their number.
func digitsIn(word uint64) (digits uint64, n int) {
	word ^= 0x3030303030303030
	n = bits.TrailingZeros64((word|(word+0x7676767676767676))&0x8080808080808080) >> 3
	return word << uint(64-8*n), n
}

// eightDigits adds up a word of digit values, the first in its low byte.
func eightDigits(word uint64) uint64 {
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff
}

// scanExponent reads what follows the 'e' at data[at]. Without digits there, the number ends before the 'e'.
func scanExponent(data []byte, at int) (power, end int) {
	first := at + 1
	if data[first] == '-' || data[first] == '+' {
		first++
	}
	for end = first; end < len(data) && data[end]-'0' < 10; end++ {
		power = min(power*10+int(data[end]-'0'), MaxLine*2)
	}
	switch {
	case end == first:
		return 0, at
	case data[at+1] == '-':
		return -power, end
	}
	return power, end
}

// divide returns mantissa / 10^power, correctly rounded: the quotient has 62
// bits or more, and its last bit records any remainder.
func divide(mantissa uint64, power int) float64 {
	up, down := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(powersOfFive[power])
	mantissa <<= up
	quotient, remainder := bits.Div64(mantissa>>2, mantissa<<62, powersOfFive[power]<<down)
	if remainder != 0 {
		quotient |= 1
	}
	return float64(int64(quotient)) * math.Float64frombits(uint64(1023+down-up-62-power)<<52)
}

func scanSlowly(data []byte, start, end int, mark byte) (float64, int) {
	number := string(data[start:end])
	if mark != '.' {
		number = strings.Replace(number, string(mark), ".", 1)
	}
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, start
	}
	return value, end
}

// ParseNumber reads a whole cell as a finite number. Where the decimal mark is
// known, and not 0, the digits may also be grouped in thousands.
func ParseNumber(cell []byte, decimal byte) (float64, bool) {
	mark := decimalOrPoint(decimal)
	if value, end := ScanNumber(cell, 0, mark); end == len(cell) {
		return value, end > 0
	}
	if rest, ok := bytes.CutPrefix(cell, []byte("\u2212")); ok {
		cell = append([]byte{'-'}, rest...)
	}
	if decimal != 0 {
		cell = ungroup(cell, mark)
	}
	value, end := ScanNumber(cell, 0, mark)
	return value, end == len(cell)
}

func decimalOrPoint(decimal byte) byte {
	if decimal == 0 {
		return '.'
	}
	return decimal
}

// ungroup drops the separators of well-formed thousands, as in 12,345.6 or 12 345,6.
func ungroup(cell []byte, mark byte) []byte {
	unsigned := bytes.TrimLeft(cell, "+-")
	lead := leadingDigits(unsigned)
	if lead < 1 || lead > 3 || unsigned[0] == '0' {
		return cell
	}
	rest := unsigned[lead:]
	for _, separator := range [...]string{".", ",", " ", "'", "\u00a0", "\u202f", "\u2019"} {
		if separator[0] == mark || !bytes.HasPrefix(rest, []byte(separator)) {
			continue
		}
		plain := bytes.Clone(cell[:len(cell)-len(rest)])
		for bytes.HasPrefix(rest, []byte(separator)) {
			if rest = rest[len(separator):]; leadingDigits(rest) != 3 {
				return cell
			}
			plain, rest = append(plain, rest[:3]...), rest[3:]
		}
		return append(plain, rest...)
	}
	return cell
}

func leadingDigits(data []byte) (n int) {
	for n < len(data) && data[n]-'0' < 10 {
		n++
	}
	return n
}

// IsMissing reports whether a cell is empty, or one of the words for a missing value.
func IsMissing(cell []byte) bool {
	return len(cell) == 0 || isOneOf(cell, "na", "n/a", "nan", "-nan", "null", "none", "#n/a", "<na>", "?", `\n`)
}

// IsInfinite reports whether a cell is an infinity, or a number too large for float64.
func IsInfinite(cell []byte) bool {
	value, _ := strconv.ParseFloat(string(cell), 64)
	return math.IsInf(value, 0)
}

func isOneOf(cell []byte, words ...string) bool {
	for _, word := range words {
		if len(word) == len(cell) && strings.EqualFold(string(cell), word) {
			return true
		}
	}
	return false
}

// ParseWhole reads an integer of up to 18 digits that is written as strconv would write it.
func ParseWhole(cell []byte) (value int64, ok bool) {
	digits, negative := bytes.CutPrefix(cell, []byte{'-'})
	if len(digits) == 0 || len(digits) > 18 || digits[0] == '0' && len(cell) > 1 {
		return 0, false
	}
	for _, c := range digits {
		if c-'0' > 9 {
			return 0, false
		}
		value = value*10 + int64(c-'0')
	}
	if negative {
		value = -value
	}
	return value, true
}
