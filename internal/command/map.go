package command

import (
	"cmp"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/kernel"
)

// writeMap writes the file of --map, if there is one: the places that a model gives, or without one those given.
func (o *rowOutputs) writeMap(s *session, model *ascfast.Model, places kernel.Points, rt ascfast.Runtime) error {
	if o.mapFile == nil {
		return nil
	}
	if model != nil && !model.HasMap() {
		return usagef("--map needs a model with a map; fit it again with both --model and --map")
	}
	w, err := dataio.NewMatrixWriter(o.mapFile, o.data.Rows(), o.data, writeOptions([]string{"x", "y"}, o.threads))
	if err != nil {
		return err
	}
	put := func(places kernel.Points) error { return w.Append(places.Values, nil) }
	if model == nil {
		return cmp.Or(put(places), w.Finish())
	}
	if err := model.StreamMap(s.ctx, features(o.data), rt, put); err != nil {
		return o.data.Locate(err)
	}
	return w.Finish()
}
