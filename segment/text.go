package segment

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/parallel"
)

// The labels of [Text].
const (
	Ink   = 0
	Paper = 1
)

// Polarity says whether ink is darker or lighter than its paper.
type Polarity string

// The polarities. The zero value means AutoInk, for which ink is whichever is rarer in most parts of the page.
const (
	AutoInk  Polarity = "auto"
	DarkInk  Polarity = "dark"
	LightInk Polarity = "light"
)

// TextOptions tunes [Text]. The zero value is right for most pages.
type TextOptions struct {
	Ink Polarity
	ascfast.Runtime
}

// Text labels each pixel of a page as [Ink] or [Paper]. It evens out the
// lighting, and then takes the normalised cut of a graph of the grey levels.
func Text(ctx context.Context, img image.Image, opts TextOptions) (result *Result, err error) {
	defer parallel.Recover(&err)
	pool, src, err := begin(ctx, img, opts.Runtime)
	if err != nil {
		return nil, err
	}
	if opts.Ink != "" && opts.Ink != AutoInk && opts.Ink != DarkInk && opts.Ink != LightInk {
		return nil, &ascfast.OptionError{Option: "ink", Problem: fmt.Sprintf("must be auto, dark or light, not %q", opts.Ink)}
	}
	sheet, err := readPage(pool, src)
	if err != nil {
		return nil, err
	}
	result = &Result{Width: src.width, Height: src.height, Sizes: make([]int, 2), text: true}
	if result.LightInk = opts.Ink == LightInk || opts.Ink != DarkInk && sheet.inkIsLight(); result.LightInk {
		sheet.invert()
	}
	levels, counts, err := sheet.evenLevels(pool)
	if err != nil {
		return nil, err
	}
	backend, err := eigen.NewBackend(string(opts.Backend))
	if err != nil {
		return nil, err
	}
	labelOf, err := counts.cut(eigen.Solver{Pool: pool, Backend: backend, Method: eigen.Dsyevr})
	if err != nil {
		return nil, err
	}
	for level, count := range counts {
		result.Sizes[labelOf[level]] += count
	}
	if result.Sizes[Ink] == 0 {
		result.Warnings = append(result.Warnings, "nothing stands out from the paper, so the page is taken to be blank")
	}
	result.Labels = levels
	return result, pool.Blocks(len(levels), 1<<18, func(_, lo, hi int) {
		for i, level := range levels[lo:hi] {
			levels[lo+i] = labelOf[level]
		}
	})
}

// histogram counts the pixels of each grey level.
type histogram [256]int

const (
	// Ink lies at least leastContrast deviations of the paper's grain below it. Cutting grain in two gives less.
	leastContrast = 4
	// leastGrain, in grey levels, allows for rounding.
	leastGrain = 1.5
)

// cut returns the label of each grey level.
func (h *histogram) cut(solver eigen.Solver) (labelOf [256]uint8, err error) {
	fill(labelOf[:], Paper)
	levels, w := h.graph()
	if len(levels) < 2 {
		return labelOf, nil
	}
	side, err := sweepCut(solver, w, len(levels))
	if err != nil {
		return labelOf, err
	}
	for i, level := range levels {
		if side[i] == side[0] {
			labelOf[level] = Ink
		}
	}
	var classes [2]moments
	for level, count := range h {
		classes[labelOf[level]].add(level, count)
	}
	if classes[Paper].mean()-classes[Ink].mean() < leastContrast*max(classes[Paper].deviation(), leastGrain) {
		fill(labelOf[:], Paper)
	}
	return labelOf, nil
}

// graph links two pixels by a Gaussian of their difference, as wide as the page's
// contrast. Pixels of one level are then alike to it, so each level in use is one node.
func (h histogram) graph() (levels []int, w []float64) {
	// What is brighter than paper is paper, or a glint could be the cheapest thing to cut off.
	for level := paperLevel + 1; level < len(h); level++ {
		h[paperLevel], h[level] = h[paperLevel]+h[level], 0
	}
	for level, count := range h {
		if count > 0 {
			levels = append(levels, level)
		}
	}
	width := h.contrast()
	for _, a := range levels {
		for _, b := range levels {
			w = append(w, float64(h[a])*float64(h[b])*math.Exp(-float64((a-b)*(a-b))/(2*width*width)))
		}
	}
	return levels, w
}

// contrast returns the distance between the means of the two classes that best explain the levels.
func (h *histogram) contrast() (contrast float64) {
	var dark, light moments
	for level, count := range h {
		light.add(level, count)
	}
	var best float64
	for level, count := range h {
		dark.add(level, count)
		light.add(level, -count)
		if gap := light.mean() - dark.mean(); dark.count*light.count*gap*gap > best {
			best, contrast = dark.count*light.count*gap*gap, gap
		}
	}
	return contrast
}

type moments struct{ count, sum, squares float64 }

func (m *moments) add(level, count int) {
	v, n := float64(level), float64(count)
	m.count, m.sum, m.squares = m.count+n, m.sum+n*v, m.squares+n*v*v
}

func (m *moments) mean() float64 { return m.sum / max(m.count, 1) }

func (m *moments) deviation() float64 {
	return math.Sqrt(max(m.squares/m.count-m.mean()*m.mean(), 0))
}
