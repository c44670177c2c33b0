package segment

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"strings"

	_ "golang.org/x/image/tiff" // registers the format
	_ "golang.org/x/image/webp" // registers the format

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
)

// Limits on a picture. One past them is refused from its header, before it is decoded.
const (
	MaxPixels    = 250_000_000
	MaxSide      = 1_000_000
	MaxFileBytes = 1<<31 - 1
)

// ErrFormat is the cause of an error where a file is no picture that [Decode] knows.
var ErrFormat = errors.New("not a PNG, JPEG, TIFF or WebP picture; convert it to one of those")

// Picture is a decoded file.
type Picture struct {
	// Image is upright.
	Image image.Image
	// Format is png, jpeg, tiff or webp.
	Format string
	// Turned reports that the file's Exif orientation was applied.
	Turned bool
	// MorePages reports that a TIFF file holds further pictures, which were not read.
	MorePages bool
}

// Decode reads a picture. An error for one past the limits matches [ascfast.ErrTooLarge].
func Decode(ctx context.Context, r io.Reader, rt ascfast.Runtime) (picture *Picture, err error) {
	defer parallel.Recover(&err)
	file := &recorder{source: r}
	config, format, err := image.DecodeConfig(file)
	if start := file.seen.Bytes(); bytes.HasPrefix(start, []byte("II+\x00")) || bytes.HasPrefix(start, []byte("MM\x00+")) {
		return nil, errors.New("BigTIFF is not supported; save the picture as a plain TIFF or as PNG")
	} else if err != nil {
		return nil, cmp.Or(file.err, explainDecoding(format, err))
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return nil, err
	}
	if _, err := io.Copy(io.Discard, file); err != nil {
		return nil, err
	}
	if err := checkRoom(format, file.seen.Bytes(), config); err != nil {
		return nil, explainDecoding(format, err)
	}
	img, _, err := image.Decode(bytes.NewReader(file.seen.Bytes()))
	if err != nil {
		return nil, explainDecoding(format, err)
	}
	if format == "webp" {
		expandVideoRange(img)
	}
	orientation, more := readDirectory(exifOf(format, file.seen.Bytes()))
	picture = &Picture{Image: img, Format: format, Turned: orientation != asStored, MorePages: more && format == "tiff"}
	if picture.Turned {
		if picture.Image, err = turn(parallel.New(ctx, rt.Threads), pixelsOf(img), orientation); err != nil {
			return nil, err
		}
	}
	return picture, nil
}

// recorder keeps what is read through it, up to [MaxFileBytes], and the source's own error.
type recorder struct {
	source io.Reader
	seen   bytes.Buffer
	err    error
}

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	if n > MaxFileBytes-r.seen.Len() {
		n, err = 0, fmt.Errorf("the file is %w: the limit is 2 GiB; save it compressed", ascfast.ErrTooLarge)
	}
	if r.seen.Write(p[:n]); err != io.EOF {
		r.err = err
	}
	return n, err
}

func checkSize(width, height int) error {
	switch {
	case width < 1 || height < 1:
		return errors.New("the picture has no pixels")
	case max(width, height) > MaxSide || int64(width)*int64(height) > MaxPixels:
		return fmt.Errorf("the picture is %w: it has %d × %d pixels, and the limit is %d megapixels and %d a side; scale it down or crop it",
			ascfast.ErrTooLarge, width, height, MaxPixels/1_000_000, MaxSide)
	}
	return nil
}

// checkRoom refuses a file whose coded pixels are too few for its picture. The decoders take all their memory on the header's word.
func checkRoom(format string, file []byte, config image.Config) error {
	var coded, pixelsPerBit int
	switch format {
	case "jpeg":
		// JPEG spends at least a bit on each block of 8 × 8.
		pixelsPerBit = 8 * 8
		for marker, data := range jpegSegments(file) {
			if marker == startOfScan {
				coded += len(data)
			}
		}
	case "png":
		// Deflate spends at least a bit on 1032, each of which may be a pixel.
		pixelsPerBit = 1032
		for name, data := range pngChunks(file) {
			if name == "IDAT" {
				coded += len(data)
			}
		}
	}
	if pixelsPerBit > 0 && coded < config.Width*config.Height/pixelsPerBit/8 {
		return fmt.Errorf("%d bytes cannot hold %d × %d pixels", coded, config.Width, config.Height)
	}
	return nil
}

func explainDecoding(format string, err error) error {
	if errors.Is(err, image.ErrFormat) {
		return ErrFormat
	}
	return fmt.Errorf("the %s file is cut short, damaged or of a kind that is not supported (%w); fetch it again, or save it as PNG", strings.ToUpper(format), err)
}

// expandVideoRange mends lossy WebP, whose black is 16 and white 235, where the image package expects 0 and 255.
func expandVideoRange(img image.Image) {
	if withAlpha, ok := img.(*image.NYCbCrA); ok {
		img = &withAlpha.YCbCr
	}
	planes, ok := img.(*image.YCbCr)
	if !ok {
		return
	}
	expand := func(plane []uint8, from, to, steps float32) {
		var table [256]uint8
		for v := range table {
			table[v] = uint8(min(max((float32(v)-from)*255/steps+to+0.5, 0), 255))
		}
		for i, v := range plane {
			plane[i] = table[v]
		}
	}
	expand(planes.Y, 16, 0, 219)
	expand(planes.Cb, 128, 128, 224)
	expand(planes.Cr, 128, 128, 224)
}
