package segment

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/ascfast/ascfast"
)

// samples returns the files in testdata. Pillow wrote each from one drawing of
// 48 × 32 pixels: red and white above black and blue. Most lie on their side.
func samples(t testing.TB) map[string][]byte {
	paths, err := filepath.Glob("testdata/*.*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		if files[filepath.Base(path)], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestDecodeFormats(t *testing.T) {
	for name, file := range samples(t) {
		picture, err := Decode(t.Context(), bytes.NewReader(file), ascfast.Runtime{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if picture.Image.Bounds().Size() != image.Pt(48, 32) || picture.Turned != strings.HasPrefix(name, "turned") || picture.MorePages != (name == "two-pages.tif") {
			t.Errorf("%s: %v, turned %v, more pages %v", name, picture.Image.Bounds(), picture.Turned, picture.MorePages)
		}
		for at, want := range map[image.Point]quad{{5, 5}: {255, 0, 0}, {42, 5}: {255, 255, 255}, {5, 26}: {}, {42, 26}: {0, 0, 255}} {
			r, g, b, _ := picture.Image.At(at.X, at.Y).RGBA()
			if got := (quad{float32(r >> 8), float32(g >> 8), float32(b >> 8)}); got.squaredDistance(&want) > 50 {
				t.Errorf("%s: pixel %v is %v, want %v", name, at, got, want)
			}
		}
		if _, err := Decode(t.Context(), bytes.NewReader(file[:len(file)/3]), ascfast.Runtime{}); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("a third of %s gave %v", name, err)
		}
	}
}

func pngChunk(name string, data []byte) []byte {
	chunk := slices.Concat(binary.BigEndian.AppendUint32(nil, uint32(len(data))), []byte(name), data)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

func TestEveryOrientation(t *testing.T) {
	stored := image.NewGray16(image.Rect(0, 0, 3, 2))
	for i := range 6 {
		stored.SetGray16(i%3, i/3, color.Gray16{uint16('a' + i)})
	}
	var plain bytes.Buffer
	if err := png.Encode(&plain, stored); err != nil {
		t.Fatal(err)
	}
	const afterHeader = 33
	// 0 and 9 are no orientations, and change nothing.
	for orientation, want := range []string{"abc def", "abc def", "cba fed", "fed cba", "def abc", "ad be cf", "da eb fc", "fc eb da", "cf be ad", "abc def"} {
		exif := append([]byte("II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00"), byte(orientation), 0, 0, 0)
		file := slices.Insert(slices.Clone(plain.Bytes()), afterHeader, pngChunk("eXIf", exif)...)
		picture, err := Decode(t.Context(), bytes.NewReader(file), ascfast.Runtime{})
		if err != nil {
			t.Fatal(err)
		}
		rows := make([]string, picture.Image.Bounds().Dy())
		for y := range rows {
			for x := range picture.Image.Bounds().Dx() {
				letter, _, _, _ := picture.Image.At(x, y).RGBA()
				rows[y] += string(rune(letter))
			}
		}
		if got := strings.Join(rows, " "); got != want {
			t.Errorf("orientation %d: %q, want %q", orientation, got, want)
		}
	}
}

func TestHugePictureIsRefusedFromItsHeader(t *testing.T) {
	for _, size := range [][2]uint64{{20_000, 20_000}, {MaxSide + 1, 1}} {
		header := append(binary.BigEndian.AppendUint64(nil, size[0]<<32|size[1]), 8, 2, 0, 0, 0)
		file := append([]byte("\x89PNG\r\n\x1a\n"), pngChunk("IHDR", header)...)
		rest := iotest.ErrReader(errors.New("read past the header"))
		if _, err := Decode(t.Context(), io.MultiReader(bytes.NewReader(file), rest), ascfast.Runtime{}); !errors.Is(err, ascfast.ErrTooLarge) {
			t.Errorf("%v: %v", size, err)
		}
	}
}

func TestFileTooShortForItsSizeIsRefused(t *testing.T) {
	const side = "\x3a\x98" // 15,000
	const jpeg = "\xff\xd8\xff\xc2\x00\x11\x08" + side + side + "\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00\xff\xda\x00\x08\x01\x01\x00\x00\x00\x00"
	png := "\x89PNG\r\n\x1a\n" + string(pngChunk("IHDR", []byte("\x00\x00"+side+"\x00\x00"+side+"\x10\x06\x00\x00\x00")))
	// Comments, and bytes past the end, hold no pixels.
	padding := strings.Repeat(" ", 1<<20)
	comments := strings.Repeat("\xff\xfe\xff\xff"+padding[:0xffff-2], 16)
	for _, file := range []string{
		jpeg, jpeg + "\xff\xd9" + padding, jpeg[:2] + comments + jpeg[2:], jpeg + comments,
		png, png + string(pngChunk("tEXt", []byte(padding))),
	} {
		if _, err := Decode(t.Context(), strings.NewReader(file), ascfast.Runtime{}); err == nil || !strings.Contains(err.Error(), "cannot hold 15000 × 15000") {
			t.Errorf("got %v", err)
		}
	}
}

func TestDecodeNamesTheCause(t *testing.T) {
	for want, r := range map[error]io.Reader{ErrFormat: strings.NewReader("x,y\n1,2\n"), io.ErrClosedPipe: iotest.ErrReader(io.ErrClosedPipe)} {
		if _, err := Decode(t.Context(), r, ascfast.Runtime{}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestBigTIFFIsNamed(t *testing.T) {
	if _, err := Decode(t.Context(), strings.NewReader("II+\x00\x08\x00\x00\x00"), ascfast.Runtime{}); err == nil || !strings.Contains(err.Error(), "BigTIFF") {
		t.Errorf("got %v", err)
	}
}

func TestReadYCbCrAgreesWithImagePackage(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for ratio := range image.YCbCrSubsampleRatio410 + 1 {
		for _, left := range []int{0, 3, -5} {
			img := image.NewYCbCr(image.Rect(left, 1, left+21, 8), ratio)
			for _, plane := range [][]uint8{img.Y, img.Cb, img.Cr} {
				random.Read(plane)
			}
			row := make([]color.RGBA64, 20)
			pixelsOf(img).read(row, 1, 4)
			for i, got := range row {
				c := img.YCbCrAt(left+1+i, 5)
				if r, g, b := color.YCbCrToRGB(c.Y, c.Cb, c.Cr); got != widen(r, g, b, 0xff) {
					t.Fatalf("%v from %d: pixel %d is %v, want %v", ratio, left, i, got, widen(r, g, b, 0xff))
				}
			}
		}
	}
}

func FuzzOrientation(f *testing.F) {
	for _, file := range samples(f) {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		for _, format := range []string{"jpeg", "png", "tiff", "webp"} {
			if orientation, _ := readDirectory(exifOf(format, file)); orientation < 1 || orientation > 8 {
				t.Errorf("as %s: orientation %d", format, orientation)
			}
		}
	})
}
