package strips

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"image/color"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/ascfast/ascfast/parallel"
)

// PNG's colour types and the one filter that is used.
const (
	trueColour, trueColourAlpha = 2, 6
	filterSub                   = 1
)

// WritePNG writes an 8-bit PNG file in which each strip is a chunk of one zlib stream.
func WritePNG(pool *parallel.Pool, w io.Writer, img *image.RGBA) error {
	size, opaque := img.Rect.Size(), img.Opaque()
	header := binary.BigEndian.AppendUint64(nil, uint64(size.X)<<32|uint64(size.Y))
	if header = append(header, 8, trueColourAlpha, 0, 0, 0); opaque {
		header[9] = trueColour
	}
	zlibHeader, lastBlock := []byte{0x78, 0x01}, []byte{0x01, 0, 0, 0xff, 0xff}
	if err := writeAll(w, []byte("\x89PNG\r\n\x1a\n"), chunk("IHDR", header), chunk("IDAT", zlibHeader)); err != nil {
		return err
	}
	checksum, workers := uint32(1), make([]deflater, pool.Threads())
	if err := pool.Ordered(parallel.BlockCount(size.Y, stripRows), func(worker, i int) error {
		return workers[worker].compress(strip(img, i), opaque)
	}, func(worker, _ int) error {
		d := &workers[worker]
		checksum = joinChecksums(checksum, d.checksum, len(d.filtered))
		return writeAll(w, d.chunk)
	}); err != nil {
		return err
	}
	return writeAll(w, chunk("IDAT", binary.BigEndian.AppendUint32(lastBlock, checksum)), chunk("IEND", nil))
}

func chunk(name string, data []byte) []byte {
	out := binary.BigEndian.AppendUint32(make([]byte, 0, len(data)+12), uint32(len(data)))
	out = append(append(out, name...), data...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[4:]))
}

// deflater is one worker's memory, and its latest strip.
type deflater struct {
	filtered, chunk []byte
	checksum        uint32
	compressed      bytes.Buffer
	writer          *flate.Writer
}

func (d *deflater) compress(img *image.RGBA, opaque bool) (err error) {
	d.filtered = d.filtered[:0]
	for y := range img.Rect.Dy() {
		d.filtered = appendFiltered(d.filtered, img.Pix[y*img.Stride:][:4*img.Rect.Dx()], opaque)
	}
	d.checksum = adler32.Checksum(d.filtered)
	if d.writer == nil {
		// Searching for repeats gains little in a photograph.
		if d.writer, err = flate.NewWriter(nil, flate.HuffmanOnly); err != nil {
			return err
		}
	}
	d.compressed.Reset()
	d.writer.Reset(&d.compressed)
	if _, err := d.writer.Write(d.filtered); err != nil {
		return err
	}
	// A flush ends on a whole byte and leaves the stream open.
	err = d.writer.Flush()
	d.chunk = chunk("IDAT", d.compressed.Bytes())
	return err
}

// appendFiltered appends each pixel of a row as its difference from the one on its left.
func appendFiltered(dst, row []byte, opaque bool) []byte {
	dst = append(dst, filterSub)
	var left color.NRGBA
	for ; len(row) >= 4; row = row[4:] {
		c := color.NRGBA{row[0], row[1], row[2], row[3]}
		if c.A != 0xff {
			c = color.NRGBAModel.Convert(color.RGBA(c)).(color.NRGBA)
		}
		if dst = append(dst, c.R-left.R, c.G-left.G, c.B-left.B); !opaque {
			dst = append(dst, c.A-left.A)
		}
		left = c
	}
	return dst
}

// joinChecksums returns the Adler-32 of two pieces of data from theirs and the second's length.
func joinChecksums(first, second uint32, length int) uint32 {
	const modulus = 65521
	gained := uint64(first&0xffff) + modulus - 1 // the first piece's bytes, without the sum's initial 1
	low := (gained + uint64(second&0xffff)) % modulus
	high := (uint64(first>>16) + uint64(second>>16) + gained*uint64(length)) % modulus
	return uint32(high<<16 | low)
}
