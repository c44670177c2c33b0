package plot

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
)

// Format is a kind of picture file.
type Format string

// The formats.
const (
	PNG Format = ".png"
	SVG Format = ".svg"
)

// FormatOf returns the format that a file name's extension asks for.
func FormatOf(path string) (Format, error) {
	format := Format(strings.ToLower(filepath.Ext(path)))
	if format != PNG && format != SVG {
		return "", fmt.Errorf("%s is no name for a picture; end it in .png or .svg", path)
	}
	return format, nil
}

// Panel is one chart: a [Lines], [Bars], [Scatter], [Key] or [Tiers].
type Panel interface {
	draw(c canvas, area box)
}

// Figure is a grid of panels, filled row by row.
type Figure struct {
	Title  string
	Panels []Panel
	// Columns is the width of the grid. Zero makes it about square.
	Columns int
	// Wide doubles the width of the panels, for bar charts of many groups.
	Wide bool
	// Main, if set, stands left of the panels, which then form one column.
	Main Panel
}

const (
	panelWidth  = 440
	panelHeight = 320
	titleHeight = 36
)

// Write draws the figure.
func (f Figure) Write(w io.Writer, format Format) error {
	columns := f.Columns
	if columns <= 0 {
		columns = max(1, int(math.Ceil(math.Sqrt(float64(len(f.Panels))))))
	}
	if f.Main != nil {
		columns = 1
	}
	cellWidth := float64(panelWidth)
	if f.Wide {
		cellWidth *= 2
	}
	gridHeight := float64(max(1, (len(f.Panels)+columns-1)/columns) * panelHeight)
	var corner point
	if f.Title != "" {
		corner.y = titleHeight
	}
	if f.Main != nil {
		corner.x = gridHeight * 1.1
	}
	size := point{corner.x + cellWidth*float64(min(columns, len(f.Panels))), corner.y + gridHeight}

	c, err := newCanvas(format, size)
	if err != nil {
		return err
	}
	c.text(point{size.x / 2, 22}, shorten(c, f.Title, titleSize, size.x-20), titleSize, centre, ink)
	if f.Main != nil {
		f.Main.draw(c, box{0, corner.y, corner.x, size.y})
		stack(c, box{corner.x, corner.y, size.x, size.y}, f.Panels)
		return c.encode(w)
	}
	for i, panel := range f.Panels {
		left, top := corner.x+float64(i%columns)*cellWidth, corner.y+float64(i/columns*panelHeight)
		panel.draw(c, box{left, top, left + cellWidth, top + panelHeight})
	}
	return c.encode(w)
}

// stack draws panels one below another, each as high as it would be or its share of that.
func stack(c canvas, area box, panels []Panel) {
	heights, total := make([]float64, len(panels)), 0.0
	for i, panel := range panels {
		heights[i] = panelHeight
		if list, ok := panel.(interface{ height() float64 }); ok {
			heights[i] = list.height()
		}
		total += heights[i]
	}
	shrink := min(1, area.height()/total)
	for i, panel := range panels {
		area.bottom = area.top + shrink*heights[i]
		panel.draw(c, area)
		area.top = area.bottom
	}
}
