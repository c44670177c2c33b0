package array

import (
	"github.com/ascfast/ascfast/dataio/internal/store"
	"github.com/ascfast/ascfast/internal/simd"
)

// StripColumns is the width at which [Transpose] is fastest.
const StripColumns = simd.Lanes

// StripStride returns the srcStride for a number of rows at which [Transpose] is fastest.
func StripStride(rows int) int { return (rows + tileRows - 1) / tileRows * tileRows }

// Transpose turns columns into rows:
//
//	dst[i*dstStride+j] = src[j*srcStride+i], for i < rows and j < columns
func Transpose[T store.Number](dst []T, dstStride int, src []T, srcStride, rows, columns int) {
	if singles, ok := any(dst).([]float32); ok && columns == StripColumns && srcStride%tileRows == 0 && len(src) == columns*srcStride {
		transposeStrip(singles, dstStride, any(src).([]float32), rows)
		return
	}
	for lo := 0; lo < rows; lo += tileRows {
		to, from, count, j := dst[lo*dstStride:], src[lo:], min(tileRows, rows-lo), 0
		// Several columns at once write each line of the cache fewer times.
		for ; j+8 <= columns; j += 8 {
			transposeEight(to[j:], dstStride, from[j*srcStride:], srcStride, count)
		}
		for ; j+2 <= columns; j += 2 {
			transposeTwo(to[j:], dstStride, from[j*srcStride:][:count], from[(j+1)*srcStride:])
		}
		if j < columns {
			for i, x := range from[j*srcStride:][:count] {
				to[i*dstStride+j] = x
			}
		}
	}
}

// transposeStrip has the kernel that packs points take each column's tile for a point.
func transposeStrip(dst []float32, dstStride int, src []float32, rows int) {
	var tiles [StripColumns]int32
	var panel [tileRows * StripColumns]float32
	for lo := 0; lo < rows; lo += tileRows {
		for j := range tiles {
			tiles[j] = int32((j*len(src)/StripColumns + lo) / tileRows)
		}
		simd.Best().Pack(panel[:], src, tileRows, tiles[:])
		for i := range min(tileRows, rows-lo) {
			row := [StripColumns]float32(panel[i*StripColumns:])
			*(*[StripColumns]float32)(dst[(lo+i)*dstStride:]) = row
		}
	}
}

func transposeEight[T store.Number](dst []T, dstStride int, src []T, srcStride, count int) {
	c0, c1, c2, c3 := src[:count], src[srcStride:][:count], src[2*srcStride:][:count], src[3*srcStride:][:count]
	c4, c5, c6, c7 := src[4*srcStride:][:count], src[5*srcStride:][:count], src[6*srcStride:][:count], src[7*srcStride:][:count]
	for i := range c0 {
		row := (*[8]T)(dst[i*dstStride:])
		row[0], row[1], row[2], row[3] = c0[i], c1[i], c2[i], c3[i]
		row[4], row[5], row[6], row[7] = c4[i], c5[i], c6[i], c7[i]
	}
}

func transposeTwo[T store.Number](dst []T, dstStride int, c0, c1 []T) {
	for i, x := range c1[:len(c0)] {
		dst[i*dstStride+1], dst[i*dstStride] = x, c0[i]
	}
}
