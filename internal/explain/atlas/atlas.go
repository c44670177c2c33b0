package atlas

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/ascfast/ascfast/internal/assign"
	"github.com/ascfast/ascfast/internal/explain/layout"
	"github.com/ascfast/ascfast/internal/explain/members"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/frame/sample"
	"github.com/ascfast/ascfast/internal/graph"
	"github.com/ascfast/ascfast/internal/method/neighbors"
	"github.com/ascfast/ascfast/internal/modelfile"
	"github.com/ascfast/ascfast/internal/work"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/rows"
)

// Atlas is the places of the landmarks, and the way from a row to its nearest.
type Atlas struct {
	places kernel.Points
	// Dense rows have a frame, and landmarks unless its points lie in a plane already.
	frame     *frame.Frame
	landmarks *kernel.Shortlist
	// index searches the landmarks. It is built for the first rows that are placed.
	index atomic.Pointer[kernel.Index]
	// Otherwise the landmarks are the anchors of a mapper.
	mapper assign.Mapper
	table  *assign.Table
}

const (
	// A row's cost grows with the landmarks, and the map gains little past evenLandmarks.
	evenLandmarks = 8000
	// Small clusters get up to so many more, so that each has landmarks enough to link to one another.
	spareLandmarks = 20_000
)

// OfRows lays out dense rows, which have the given labels of k clusters. The labels only choose the landmarks.
func OfRows(env work.Env, f *frame.Frame, data rows.Source, labels []int32, k int) (*Atlas, error) {
	a := &Atlas{frame: f}
	if f.Dim() <= 2 {
		return a, nil
	}
	least := min(max(spareLandmarks/k, 3), 2*layout.Neighbors)
	picked, err := members.Pick(members.Slice(labels), members.Count(labels, k), func(size int) int {
		return max(size*evenLandmarks/len(labels), least)
	})
	if err != nil {
		return nil, err
	}
	chosen := sample.Of(data, slices.Sorted(slices.Values(slices.Concat(picked...))))
	points, err := f.Points(env.Pool, env.SIMD, chosen)
	if err != nil {
		return nil, chosen.Locate(err)
	}
	distinct, _ := neighbors.Distinct(points)
	if a.landmarks, err = kernel.NewShortlist(env.Pool, points.Pick(distinct)); err != nil {
		return nil, err
	}
	a.places, err = placePoints(env, a.landmarks)
	return a, err
}

// OfAnchors takes the places of a mapper's anchors.
func OfAnchors(mapper assign.Mapper, table *assign.Table, places kernel.Points) *Atlas {
	return &Atlas{mapper: mapper, table: table, places: places}
}

// PlaceNodes lays out every node of a graph, starting from their spectral embedding. Without a graph it lays out that.
func PlaceNodes(env work.Env, g *graph.Graph, embedding kernel.Points) (kernel.Points, error) {
	if g == nil {
		points, err := kernel.NewShortlist(env.Pool, embedding)
		if err != nil {
			return kernel.Points{}, err
		}
		return placePoints(env, points)
	}
	links, err := layout.OfGraph(env.Pool, g)
	if err != nil {
		return kernel.Points{}, err
	}
	return layout.Place(env, links, embedding)
}

func placePoints(env work.Env, points *kernel.Shortlist) (kernel.Points, error) {
	near, err := points.Nearest(env.Pool, env.SIMD, points.Targets(), layout.Neighbors+1)
	if err != nil {
		return kernel.Points{}, err
	}
	links, err := layout.OfPoints(env.Pool, near)
	if err != nil {
		return kernel.Points{}, err
	}
	return layout.Place(env, links, points.Targets())
}

// Encode adds the atlas to the file of its model.
func (a *Atlas) Encode(file *modelfile.File) {
	modelfile.Put(file, "map.places", a.places.Values)
	if a.landmarks != nil {
		modelfile.Put(file, "map.landmarks", a.landmarks.Targets().Values)
	} else if a.frame != nil {
		modelfile.Put(file, "map.landmarks", []float32{})
	}
}

// Decode returns the atlas of a model file with the given mapper, or nil if it has none.
func Decode(file *modelfile.File, mapper assign.Mapper, table *assign.Table) (a *Atlas, err error) {
	if !file.Has("map.places") {
		return nil, nil
	}
	a = &Atlas{places: kernel.Points{Dim: 2, Values: modelfile.Get[float32](file, "map.places")}}
	if !file.Has("map.landmarks") {
		a.mapper, a.table = mapper, table
		file.Require(len(a.places.Values) == 2*mapper.Anchors(), "map.places")
		return a, file.Err()
	}
	if a.frame, err = frame.Decode(file); err != nil {
		return nil, err
	}
	landmarks := kernel.Points{Dim: a.frame.Dim(), Values: modelfile.Get[float32](file, "map.landmarks")}
	flat := landmarks.Dim <= 2
	if !file.Require(a.frame.Columns() == mapper.Columns() && len(landmarks.Values) == a.places.Len()*landmarks.Dim && flat == (a.places.Len() == 0), "map.landmarks") || flat {
		return a, file.Err()
	}
	a.landmarks, err = kernel.NewShortlist(parallel.New(context.Background(), 1), landmarks)
	return a, err
}
