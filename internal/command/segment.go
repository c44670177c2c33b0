package command

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/segment"
)

func init() {
	register(command{
		name: "segment", rank: 30, arguments: "IMAGE (-k N|auto | --text)", minArgs: 1, maxArgs: 1,
		summary: "Divide a picture into regions, or a page into ink and paper",
		details: `
IMAGE is a PNG, JPEG, TIFF or WebP file of up to 250 megapixels, or - for standard input. It is
turned upright as the camera marked it, and every pixel gets a label.`,
		examples: `
  ascfast segment photo.jpg -k 8 --overlay outlined.jpg
  ascfast segment photo.jpg -k auto -o labels.npy
  ascfast segment scan.tif --text -o clean.png
`,
		define: defineSegment,
	})
}

type segmentCall struct {
	flags           *flagSet
	k               int
	text            bool
	ink             segment.Polarity
	options         segment.Options
	output, overlay string
}

func defineSegment(f *flagSet) action {
	c := &segmentCall{flags: f}
	f.section("Regions")
	f.VarP(regionCount(&c.k), "clusters", "k", "the number of regions")
	f.Var(count(&c.options.MaxK, 1, segment.MaxRegions), "max-k", "the largest answer of -k auto (default: 20)")
	f.Var(seed(&c.options.Seed), "seed", "one seed always gives the same result (default: 0)")
	f.section("Pages")
	f.BoolVar(&c.text, "text", false, "separate ink, labelled 0, from paper, labelled 1")
	f.Var(choice(&c.ink, segment.AutoInk, segment.DarkInk, segment.LightInk), "ink", "whether the ink is darker or lighter than the paper (default: auto)")
	f.section("Output")
	f.StringVarP(&c.output, "output", "o", "", "the labels, as a .png `FILE` whose palette index is the label, or an int32 .npy (default: PNG on standard output, unless --overlay is given)")
	f.StringVar(&c.overlay, "overlay", "", "the picture with the regions outlined, as a .png or .jpg `FILE`")
	runtimeFlags(f, &c.options.Runtime)
	return c.run
}

func regionCount(target *int) parser {
	return parser{"N|auto", func(text string) error {
		var ks []int
		if clusterCounts(&ks).Set(text) != nil || len(ks) != 1 || ks[0] > segment.MaxRegions {
			return mustBe("auto or one number from 1 to " + thousands(segment.MaxRegions))
		}
		*target = ks[0]
		return nil
	}}
}

func (c *segmentCall) check() error {
	if c.k == 0 && !c.text {
		return usagef("say how many regions to find, such as -k 8 or -k auto, or give --text for a page")
	}
	return cmp.Or(
		c.flags.refuse(c.text, "does not apply to --text, which always finds ink and paper", "clusters", "max-k", "seed"),
		c.flags.refuse(!c.text, "applies only to --text", "ink"),
		c.flags.refuse(c.k != ascfast.AutoK, "applies only to -k auto", "max-k"),
	)
}

func (c *segmentCall) run(s *session, args []string) error {
	if err := c.check(); err != nil {
		return err
	}
	if _, err := s.runtime(&c.options.Runtime); err != nil {
		return err
	}
	outputs, err := c.createOutputs(s, args)
	if err != nil {
		return err
	}
	picture, err := s.readPicture(args[0], c.options.Runtime)
	if err != nil {
		return err
	}
	began := time.Now()
	var result *segment.Result
	if c.text {
		result, err = segment.Text(s.ctx, picture.Image, segment.TextOptions{Ink: c.ink, Runtime: c.options.Runtime})
	} else {
		result, err = segment.Regions(s.ctx, picture.Image, c.k, c.options)
	}
	if err != nil {
		return err
	}
	c.sayResult(s, result, time.Since(began))
	s.progress.begin(stageWrite)
	return outputs.write(s, picture.Image, result, c.options.Runtime)
}

func (s *session) readPicture(path string, rt ascfast.Runtime) (picture *segment.Picture, err error) {
	defer func() {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		if err != nil {
			err = &dataio.Error{Path: path, Err: err}
		}
	}()
	in := s.stdin
	if path != standardStream {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	began := time.Now()
	s.progress.begin(ascfast.StageRead)
	if picture, err = segment.Decode(s.ctx, in, rt); err != nil {
		return nil, err
	}
	size := picture.Image.Bounds().Size()
	s.say("Read %d × %d pixels in %s.", size.X, size.Y, seconds(time.Since(began)))
	if picture.Turned {
		s.remark([]string{"the picture was turned upright, as its Exif orientation asks"}, nil)
	}
	if picture.MorePages {
		s.remark(nil, []string{"the file holds several pictures and only the first was read; split it to segment the others"})
	}
	return picture, nil
}

func (c *segmentCall) sayResult(s *session, result *segment.Result, elapsed time.Duration) {
	if c.text {
		s.say("Found ink on %.1f%% of the page in %s.", 100*float64(result.Sizes[segment.Ink])/float64(len(result.Labels)), seconds(elapsed))
	} else {
		s.say("Found %s in %s.", plural(len(result.Sizes), "region"), seconds(elapsed))
		s.say("Sizes: %s.", listSizes(result.Sizes, 0))
	}
	if result.LightInk && c.ink != segment.LightInk {
		s.remark([]string{"the ink seems lighter than the paper; if it is not, give --ink dark"}, nil)
	}
	s.remark(nil, result.Warnings)
}
