package segment

import (
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/parallel"
)

// MaxRegions is the largest k, so that a label fits in a byte.
const MaxRegions = 256

// Options tunes [Regions]. The zero value is right for most pictures.
type Options struct {
	// MaxK is the largest answer of [ascfast.AutoK]: 20 if zero.
	MaxK int
	Seed uint64
	ascfast.Runtime
}

// Result is a label for every pixel.
type Result struct {
	Width, Height int
	// Labels holds the rows one after another, from the top.
	Labels []uint8
	// Sizes is the number of pixels with each label.
	Sizes    []int
	Warnings []string
	// LightInk reports that [Text] took the ink to be lighter than the paper.
	LightInk bool

	text bool
}

// Regions divides a picture into k regions by colour, texture and position, or,
// for [ascfast.AutoK], into as many as it seems to have. They are numbered in the
// order that they first appear. A region may have several parts, but no specks.
func Regions(ctx context.Context, img image.Image, k int, opts Options) (result *Result, err error) {
	defer parallel.Recover(&err)
	pool, src, err := begin(ctx, img, opts.Runtime)
	if err != nil {
		return nil, err
	}
	if err := checkCounts(k, opts.MaxK, src); err != nil {
		return nil, err
	}
	c, err := newCutter(pool, src, opts)
	if err != nil {
		return nil, err
	}
	cells, err := c.regions(k)
	if err != nil {
		return nil, err
	}
	labels, err := enlarge(pool, src, c.small, cells)
	if err != nil {
		return nil, err
	}
	found := findPatches(labels, src.width)
	found.removeSpecks(c.leastCells()*c.small.cell*c.small.cell, true)
	result = &Result{Width: src.width, Height: src.height, Labels: labels, Sizes: found.renumber()}
	if len(result.Sizes) < k {
		result.Warnings = append(result.Warnings, fmt.Sprintf("only %d of the %d regions could be formed", len(result.Sizes), k))
	}
	return result, nil
}

// begin checks what every call is given.
func begin(ctx context.Context, img image.Image, rt ascfast.Runtime) (*parallel.Pool, pixels, error) {
	if img == nil {
		return nil, pixels{}, errors.New("the picture is nil")
	}
	if _, err := ascfast.Describe(rt); err != nil {
		return nil, pixels{}, err
	}
	src := pixelsOf(img)
	return parallel.New(ctx, rt.Threads), src, checkSize(src.width, src.height)
}

func checkCounts(k, maxK int, src pixels) error {
	switch {
	case k != ascfast.AutoK && (k < 1 || k > MaxRegions):
		return &ascfast.OptionError{Option: "k", Problem: fmt.Sprintf("must be auto or from 1 to %d for a picture, not %d", MaxRegions, k)}
	case maxK < 0 || maxK > MaxRegions:
		return &ascfast.OptionError{Option: "max-k", Problem: fmt.Sprintf("must be from 1 to %d for a picture, not %d", MaxRegions, maxK)}
	case k > src.width*src.height:
		return fmt.Errorf("a picture of %d × %d pixels cannot have %d regions; ask for fewer", src.width, src.height, k)
	}
	return nil
}
