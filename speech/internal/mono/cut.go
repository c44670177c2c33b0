package mono

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/ascfast/ascfast/eigen"
	"github.com/ascfast/ascfast/speech/internal/dsp"
)

const (
	// maxAnchors bounds the tracks whose graph is cut. The others are placed by their likeness to these.
	maxAnchors = 500
	// leadingVectors is the number of eigenvectors that a long recording's division is made from. More would follow the time, not the voice.
	leadingVectors = 4
	// scrap is the share of the mean mass below which a track is no anchor. About half of them are, and they would hardly count.
	scrap = 0.1
)

// Voices is a division of a recording's tracks in two. The lower voice has the positive side.
type Voices struct {
	*Separator
	spreads
	anchors []*Track
	// pulls is each anchor's vote times its share of the mass.
	pulls []float64
	// side turns the summed pull on a track into its place between the voices.
	side axis
	// nearbyMass is the mass in as many frames as the cues' weights were learned on.
	nearbyMass float64
	// ranges is the pitches that each voice speaks in.
	ranges [2]pitchRange
}

// Divide cuts the graph of the tracks that were heard in so many frames.
func (s *Separator) Divide(tracks []*Track, frames int) (*Voices, error) {
	anchors, _ := drawAnchors(tracks)
	if len(anchors) < 2 {
		return nil, fmt.Errorf("%w: too little of the sound has a pitch", ErrNoSpeech)
	}
	n, total := len(anchors), totalMass(anchors)
	v := &Voices{Separator: s, spreads: spreadsOf(anchors), anchors: anchors, pulls: make([]float64, n)}
	v.nearbyMass = total * min(1, ExcerptFrames/float64(frames))
	roots := rootMasses(anchors)
	places, err := v.eigenvector(roots, total/v.nearbyMass)
	if err != nil {
		return nil, err
	}
	var height float64
	for i, a := range anchors {
		height += places[i] * roots[i] * float64(a.traits[meanPitch][0])
	}
	for i := range places {
		places[i] /= math.Copysign(roots[i], -height)
	}
	side := twoMeans(places, roots)
	for i, root := range roots {
		v.pulls[i] = root * root * vote(side.place(places[i]))
	}
	for i, a := range anchors {
		places[i] = v.pullOn(a)
	}
	v.side, v.ranges = twoMeans(places, roots), rangesOf(anchors, v.pulls)
	return v, nil
}

// eigenvector returns the top one of the anchors' graph. In a recording so many times as long as
// those that were learned from, few pairs are near in time, and the passing cues need as many times the
// weight. That would let one loud moment take the whole eigenvector, so it is sought among the
// leading ones of the plain graph, which reach over the whole recording.
func (v *Voices) eigenvector(roots []float64, times float64) ([]float64, error) {
	n := len(roots)
	plain, added := make([]float64, n*n), make([]float64, n*n)
	for i, a := range v.anchors {
		for j, b := range v.anchors[:i] {
			cues := v.cues(a, b)
			plain[i*n+j], added[i*n+j] = dot(v.weights.Cues, cues[:]), (times-1)*dot(v.weights.Cues[lastingCues:], cues[lastingCues:])
		}
	}
	count := min(n-1, leadingVectors)
	leading, err := v.solver().Top(contrastMatrix(plain, roots), n, count)
	if err != nil {
		return nil, err
	}
	basis := mat.NewDense(n, count, leading.Vectors)
	var product, reduced mat.Dense
	product.Mul(mat.NewDense(n, n, contrastMatrix(added, roots)), basis)
	reduced.Mul(basis.T(), &product)
	for i, value := range leading.Values {
		reduced.Set(i, i, reduced.At(i, i)+value)
	}
	top, err := v.solver().Top(reduced.RawMatrix().Data, count, 1)
	if err != nil {
		return nil, err
	}
	vector := make([]float64, n)
	mat.NewVecDense(n, vector).MulVec(basis, mat.NewVecDense(count, top.Vectors))
	return vector, nil
}

func (s *Separator) solver() eigen.Solver {
	return eigen.Solver{Pool: s.engine.Pool.Serial(), Backend: s.engine.Backend, SIMD: s.engine.SIMD, Tolerance: 1e-4}
}

// drawAnchors returns copies of some tracks, with the mass that each stands for, and their places in the list.
func drawAnchors(tracks []*Track) (anchors []*Track, picks []int) {
	masses, least := make([]float64, len(tracks)), scrap*totalMass(tracks)/float64(len(tracks))
	for i, t := range tracks {
		if t.mass >= least {
			masses[i] = t.mass
		}
	}
	picks, stands := dsp.Draw(masses, maxAnchors)
	for i, pick := range picks {
		anchor := *tracks[pick]
		anchor.mass, anchors = stands[i], append(anchors, &anchor)
	}
	return anchors, picks
}

// rootMasses returns the unit vector of the roots of the masses.
func rootMasses(tracks []*Track) []float64 {
	roots, total := make([]float64, len(tracks)), totalMass(tracks)
	for i, t := range tracks {
		roots[i] = math.Sqrt(t.mass / total)
	}
	return roots
}

// contrastMatrix overwrites a similarity L, of which it reads the strict lower triangle, with
// PRLRP, where R = diag(roots) and P projects roots out. Its top eigenvector, over roots, is
// the centred vector on which like tracks agree most.
func contrastMatrix(l, roots []float64) []float64 {
	n := len(roots)
	along := make([]float64, n)
	var mean, norm float64
	for i, r := range roots {
		for j, c := range roots[:i] {
			v := r * l[i*n+j] * c
			l[i*n+j], along[i], along[j] = v, along[i]+v*c, along[j]+v*r
			mean, norm = mean+2*r*v*c, norm+2*v*v
		}
		l[i*n+i] = 0
	}
	// The direction of roots divides nothing, so it is moved to the bottom of the spectrum.
	mean -= 2*math.Sqrt(norm) + 1e-9
	for i, r := range roots {
		for j, c := range roots[:i+1] {
			l[i*n+j] += mean*r*c - r*along[j] - along[i]*c
			l[j*n+i] = l[i*n+j]
		}
	}
	return l
}
