package segment

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"

	"github.com/ascfast/ascfast/parallel"
)

// asStored is the Exif orientation of a picture that is upright already. The others are 2 to 8.
const asStored = 1

const exifPrefix = "Exif\x00\x00"

// exifOf returns the Exif block of a file, which is laid out as a TIFF file, or nil.
func exifOf(format string, file []byte) []byte {
	switch format {
	case "jpeg":
		for marker, data := range jpegSegments(file) {
			if marker == app1 && bytes.HasPrefix(data, []byte(exifPrefix)) {
				return data
			} else if marker == startOfScan {
				break
			}
		}
	case "png":
		for name, data := range pngChunks(file) {
			if name == "eXIf" {
				return data
			}
		}
	case "webp":
		// A chunk is its name, its length, and its data padded to an even length.
		for rest := from(file, 12); len(rest) >= 8; rest = from(rest, (9+int64(binary.LittleEndian.Uint32(rest[4:])))&^1) {
			if string(rest[:4]) == "EXIF" {
				return rest[8:]
			}
		}
	case "tiff":
		return file
	}
	return nil
}

// readDirectory returns the orientation in the first directory of an Exif block,
// and whether another directory follows. Like a viewer, it passes over a damaged block.
func readDirectory(exif []byte) (orientation int, more bool) {
	const orientationTag, typeLong, entrySize = 0x112, 4, 12
	orientation, exif = asStored, bytes.TrimPrefix(exif, []byte(exifPrefix))
	if len(exif) < 8 {
		return orientation, false
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	rest := from(exif, int64(order.Uint32(exif[4:])))
	if len(rest) < 2 {
		return orientation, false
	}
	count, rest := int(order.Uint16(rest)), rest[2:]
	for ; count > 0 && len(rest) >= entrySize; count, rest = count-1, rest[entrySize:] {
		value := uint32(order.Uint16(rest[8:]))
		if order.Uint16(rest[2:]) == typeLong {
			value = order.Uint32(rest[8:])
		}
		if order.Uint16(rest) == orientationTag && value >= 1 && value <= 8 {
			orientation = int(value)
		}
	}
	return orientation, count == 0 && len(rest) >= 4 && order.Uint32(rest) != 0
}

// turn returns an upright copy of a picture that has the given Exif orientation.
func turn(pool *parallel.Pool, src pixels, orientation int) (image.Image, error) {
	// Stored pixel (x, y) goes to origin + x*stepX + y*stepY.
	bounds, origin, stepX, stepY := image.Rect(0, 0, src.width, src.height), 0, 1, src.width
	if orientation >= 5 {
		bounds, stepX, stepY = image.Rect(0, 0, src.height, src.width), src.height, 1
	}
	if orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8 {
		origin, stepX = origin+(src.width-1)*stepX, -stepX
	}
	if orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7 {
		origin, stepY = origin+(src.height-1)*stepY, -stepY
	}
	upright, store := newCanvas(bounds, deep(src.image))
	return upright, pool.Blocks(src.height, bandRows, func(_, top, bottom int) {
		// Narrow tiles keep the lines that a quarter turn writes in the cache.
		var tile [128]color.RGBA64
		for x := 0; x < src.width; x += len(tile) {
			run := tile[:min(len(tile), src.width-x)]
			for y := top; y < bottom; y++ {
				src.read(run, x, y)
				store(run, origin+x*stepX+y*stepY, stepX)
			}
		}
	})
}

// newCanvas returns a blank image, and a function that stores pixels in it at first, first+step and so on.
func newCanvas(bounds image.Rectangle, deep bool) (image.Image, func(run []color.RGBA64, first, step int)) {
	if deep {
		img := image.NewRGBA64(bounds)
		return img, func(run []color.RGBA64, first, step int) {
			for i, c := range run {
				binary.BigEndian.PutUint64(img.Pix[8*(first+i*step):], uint64(c.R)<<48|uint64(c.G)<<32|uint64(c.B)<<16|uint64(c.A))
			}
		}
	}
	img := image.NewRGBA(bounds)
	return img, func(run []color.RGBA64, first, step int) {
		for i, c := range run {
			binary.LittleEndian.PutUint32(img.Pix[4*(first+i*step):], uint32(c.R>>8)|uint32(c.G>>8)<<8|uint32(c.B>>8)<<16|uint32(c.A>>8)<<24)
		}
	}
}
