package method

import (
	"math"
	"slices"

	"github.com/ascfast/ascfast/internal/cut"
	"github.com/ascfast/ascfast/internal/frame"
	"github.com/ascfast/ascfast/internal/method/anchor"
	"github.com/ascfast/ascfast/kernel"
)

// Outgrown returns the number of clusters to fit again for, or 0. That is where k was
// chosen, and the data has more groups than the projection or the anchors were sized for.
func (t *Training) Outgrown(found []*cut.Clustering, ks []int) int {
	const growth = 4
	at := slices.Index(ks, cut.AutoK)
	if at < 0 || t.Method != Learned || t.frame == nil || t.cover != nil || t.sizedFor() >= MaxClusters {
		return 0
	}
	k, m := len(found[at].Sizes), t.Facts.Anchors
	// More anchors help only where each is left some rows.
	mayGrow := func(clusters int) bool {
		return t.Anchors == 0 && clusters > t.sizedFor() && anchor.Count(int(t.Population)/t.Crowd.LeastRows, clusters) > m+m/2
	}
	switch {
	case mayGrow(m) && isolation(t.near) > t.Isolation:
		return min(m, MaxClusters)
	case mayGrow(growth*k) && k*t.AnchorsPerCluster > m,
		t.frame.Unexplained > t.Crowd.Unexplained && frame.Width(k) >= 2*frame.Width(t.sizedFor()):
		return min(growth*k, MaxClusters)
	}
	return 0
}

// isolation returns how many times nearer, in squares, points are to their first anchor than the spacing of the later
// ones foretells. It is about 1 where anchors tile a cluster, in any dimension, and large where each has a group to itself.
func isolation(near kernel.Neighbors) float64 {
	const probes = 512
	last, middle := near.Count-1, near.Count/2
	var inner, outer []float32
	for i := 0; i < near.Len() && middle < last; i += 1 + near.Len()/probes {
		if _, squared := near.At(i); squared[0] > 0 {
			inner, outer = append(inner, squared[last]/squared[0]), append(outer, squared[last]/squared[middle])
		}
	}
	if len(inner) < probes/4 {
		return 0
	}
	// The ball that reaches the anchor of rank j, from 0, holds j + ½ of them.
	power := math.Log(float64(2*last+1)) / math.Log(float64(2*last+1)/float64(2*middle+1))
	return float64(kernel.Select(inner, len(inner)/2)) / math.Pow(float64(kernel.Select(outer, len(outer)/2)), power)
}
