package explore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/explain/members"
	"github.com/ascfast/ascfast/internal/show/plot"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Clustering is a fit and its input.
type Clustering struct {
	Result *ascfast.Result
	// Rows is nil for a graph.
	Rows rows.Source
	// Labels is needed only where a [ascfast.LabelStore] took them.
	Labels ascfast.LabelReader
	// Options gives the columns' names and kinds, and the Runtime.
	Options ascfast.Options
	// Title heads the page.
	Title string
	// Name, if set, returns what a row is called, such as its id. The default is its number from 0.
	Name func(row int) string
}

// Format is a kind of drawing.
type Format string

// The formats.
const (
	PNG  = Format(plot.PNG)
	SVG  = Format(plot.SVG)
	HTML = Format(".html")
)

// FormatOf returns the format that a file name's extension asks for.
func FormatOf(path string) (Format, error) {
	switch format := Format(strings.ToLower(filepath.Ext(path))); format {
	case PNG, SVG, HTML:
		return format, nil
	}
	return "", fmt.Errorf("%s is no name for a picture; end it in .png, .svg or .html", path)
}

// NeedsMap reports whether rows, which are nil for a graph, are drawn on their map and not as they are.
func NeedsMap(data rows.Source) bool {
	if data == nil {
		return true
	}
	_, columns := data.Dims()
	return columns > 2
}

// Write draws a clustering. A picture may show several that one call fitted, side by side.
func Write(ctx context.Context, w io.Writer, format Format, clusterings ...Clustering) (err error) {
	defer parallel.Recover(&err)
	if _, err := FormatOf(string(format)); err != nil {
		return err
	}
	if len(clusterings) == 0 || len(clusterings) > 1 && format == HTML {
		return errors.New("a page shows one clustering, and a picture at least one")
	}
	for _, c := range clusterings {
		if err := c.check(); err != nil {
			return err
		}
	}
	if format == HTML {
		return writePage(ctx, w, clusterings[0])
	}
	figure, err := figureOf(ctx, clusterings)
	if err != nil {
		return err
	}
	return figure.Write(w, plot.Format(format))
}

func (c Clustering) check() error {
	r := c.Result
	if r == nil || len(r.Sizes) == 0 || c.Labels == nil && len(r.Labels) != r.Rows {
		return errors.New("there are no labels to draw")
	}
	if c.Rows == nil && r.Settings.Metric != "" {
		return errors.New("a clustering of rows is drawn with its rows")
	}
	if c.Rows != nil {
		if n, columns := c.Rows.Dims(); n != r.Rows || columns != r.Columns {
			return rows.ShapeError("there are %d rows of %d columns, but the fit had %d of %d", n, columns, r.Rows, r.Columns)
		}
	}
	if NeedsMap(c.Rows) && r.Map.Dim == 0 && (r.Model == nil || !r.Model.HasMap()) {
		return ascfast.ErrNoMap
	}
	return nil
}

func (c Clustering) labels() ascfast.LabelReader {
	if c.Labels == nil {
		return members.Slice(c.Result.Labels)
	}
	return c.Labels
}

// clusters returns the result's descriptions, and makes them if it has none.
func (c Clustering) clusters(ctx context.Context) ([]ascfast.Cluster, error) {
	result := *c.Result
	if result.Clusters != nil {
		return result.Clusters, nil
	}
	err := result.Describe(ctx, c.Rows, c.Labels, c.Options)
	return result.Clusters, err
}

func (c Clustering) noun() string {
	if c.Rows == nil {
		return "node"
	}
	return "row"
}

func (c Clustering) name(row int) string {
	if c.Name == nil {
		return fmt.Sprint(row)
	}
	return c.Name(row)
}
