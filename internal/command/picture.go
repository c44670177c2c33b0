package command

import (
	"cmp"
	"path/filepath"
	"strconv"

	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/explore"
)

// createPlot opens the file of --plot, if one is named.
func (c *clusterCall) createPlot(s *session, inputs []string) (err error) {
	if c.plotPath == "" {
		return nil
	}
	if c.plotFormat, err = explore.FormatOf(c.plotPath); err != nil {
		return usagef("--plot %v", err)
	}
	if c.plotFormat == explore.HTML && len(c.ks) > 1 {
		return usagef("--plot %s applies only to a single k; the page has a choice of levels", c.plotPath)
	}
	c.plot, err = s.create("--plot", c.plotPath, inputs)
	return err
}

// askForMap makes the fit find what --map and --plot show.
func (c *clusterCall) askForMap(data *dataio.Dataset) {
	c.options.Map = c.out.mapFile != nil || c.plot != nil && (c.graph || explore.NeedsMap(features(data)))
	c.options.Levels = c.options.Levels || c.plot != nil
}

// draw fills the file of --plot, if there is one.
func (c *clusterCall) draw(s *session, reports []report, input string) error {
	if c.plot == nil {
		return nil
	}
	s.progress.begin(stagePlot)
	data := c.out.data
	var unnamed error
	shared := explore.Clustering{Options: c.options, Name: func(row int) string {
		if row = data.InputRow(row); !data.HasIDs() {
			return strconv.Itoa(row)
		}
		id, err := data.ID(row)
		unnamed = cmp.Or(unnamed, err)
		return id
	}}
	if shared.Options.ColumnNames, shared.Options.Progress = c.names, nil; !c.graph {
		shared.Rows = features(data)
	}
	if input != standardStream {
		shared.Title = filepath.Base(input)
	}
	clusterings := make([]explore.Clustering, len(reports))
	for i, r := range reports {
		clusterings[i] = shared
		clusterings[i].Result, clusterings[i].Labels = r.Result, c.out.labels.Store(i)
	}
	err := explore.Write(s.ctx, c.plot, c.plotFormat, clusterings...)
	return data.Locate(cmp.Or(err, unnamed))
}
