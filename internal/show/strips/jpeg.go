package strips

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"io"

	"github.com/ascfast/ascfast/parallel"
)

// stripRows is a multiple of JPEG's blocks, and few enough that a strip's count of them fits in 16 bits.
const stripRows = 64

const (
	maxJPEGSide = 0xffff
	blockSide   = 16
	quality     = 90
)

// The second bytes of JPEG's markers.
const (
	startOfFrame    = 0xc0
	firstRestart    = 0xd0
	startOfScan     = 0xda
	restartInterval = 0xdd
)

// WriteJPEG writes a baseline JPEG file in which each strip is one restart interval.
func WriteJPEG(pool *parallel.Pool, w io.Writer, img *image.RGBA) error {
	size := img.Rect.Size()
	if max(size.X, size.Y) > maxJPEGSide {
		return fmt.Errorf("a JPEG file cannot hold more than %d pixels a side; write a .png", maxJPEGSide)
	}
	count, files := parallel.BlockCount(size.Y, stripRows), make([]bytes.Buffer, pool.Threads())
	return pool.Ordered(count, func(worker, i int) error {
		files[worker].Reset()
		return jpeg.Encode(&files[worker], strip(img, i), &jpeg.Options{Quality: quality})
	}, func(worker, i int) error {
		file := files[worker].Bytes()
		scan := findMarker(file, startOfScan)
		// The strip's closing marker becomes the restart marker.
		if i < count-1 {
			file[len(file)-1] = firstRestart + byte(i%8)
		}
		if i > 0 {
			return writeAll(w, file[scan+segmentLength(file[scan:]):])
		}
		binary.BigEndian.PutUint16(file[findMarker(file, startOfFrame)+5:], uint16(size.Y))
		blocks := parallel.BlockCount(size.X, blockSide) * stripRows / blockSide
		return writeAll(w, file[:scan], []byte{0xff, restartInterval, 0, 4, byte(blocks >> 8), byte(blocks)}, file[scan:])
	})
}

func strip(img *image.RGBA, i int) *image.RGBA {
	bounds := img.Rect
	bounds.Min.Y += i * stripRows
	bounds.Max.Y = bounds.Min.Y + stripRows
	return img.SubImage(bounds).(*image.RGBA)
}

// findMarker returns the place of a header segment that the file is known to have.
func findMarker(file []byte, marker byte) int {
	at := 2
	for file[at+1] != marker {
		at += segmentLength(file[at:])
	}
	return at
}

func segmentLength(segment []byte) int { return 2 + int(binary.BigEndian.Uint16(segment[2:])) }

func writeAll(w io.Writer, parts ...[]byte) error {
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
