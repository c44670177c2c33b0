package command

import (
	"cmp"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/internal/show/strips"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/segment"
)

// imageFile is an output of segment, with the extension that picks its format.
type imageFile struct {
	*dataio.File
	extension string
}

type segmentOutputs struct{ labels, overlay imageFile }

func (c *segmentCall) createOutputs(s *session, inputs []string) (o segmentOutputs, err error) {
	if c.overlay == "" {
		c.output = cmp.Or(c.output, standardStream)
	}
	if o.labels, err = s.createImage("-o", c.output, inputs, "must name a .png or .npy file, which keep labels exact", ".npy"); err != nil {
		return o, err
	}
	o.overlay, err = s.createImage("--overlay", c.overlay, inputs, "must name a .png or .jpg file", ".jpg", ".jpeg")
	return o, err
}

// createImage is create for a PNG file, which a name without an extension also is, or one of the other kinds.
func (s *session) createImage(flag, path string, inputs []string, rule string, others ...string) (imageFile, error) {
	extension := cmp.Or(strings.ToLower(filepath.Ext(path)), ".png")
	if extension != ".png" && !slices.Contains(others, extension) {
		return imageFile{}, usagef("%s %s, not %s", flag, rule, path)
	}
	if path == standardStream && term.IsTerminal(int(os.Stdout.Fd())) {
		return imageFile{}, usagef("a picture cannot be written to the terminal; name a file with -o or --overlay")
	}
	file, err := s.create(flag, path, inputs)
	return imageFile{file, extension}, err
}

func (o segmentOutputs) write(s *session, img image.Image, result *segment.Result, rt ascfast.Runtime) (err error) {
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	switch {
	case o.labels.File == nil:
	case o.labels.extension == ".npy":
		err = dataio.WriteGrid(o.labels, result.Labels, result.Width)
	default:
		err = encoder.Encode(o.labels, result.Image())
	}
	if err != nil || o.overlay.File == nil {
		return err
	}
	overlay, err := result.Overlay(s.ctx, img, rt)
	if err != nil {
		return err
	}
	pool := parallel.New(s.ctx, rt.Threads)
	if o.overlay.extension == ".png" {
		return strips.WritePNG(pool, o.overlay, overlay)
	}
	return strips.WriteJPEG(pool, o.overlay, overlay)
}
