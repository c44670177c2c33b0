package mono

import (
	"cmp"
	"math"
	"slices"

	"github.com/ascfast/ascfast/speech/internal/dsp"
	"github.com/ascfast/ascfast/speech/internal/network"
)

const (
	pitchesPerFrame = 3
	leastSalience   = 0.1
	// widestStep is the most, in octaves, that a track moves between frames.
	widestStep = 1.0 / 12
	// unexplained is the claim of no pitch at all on every bin.
	unexplained = 0.02
)

// point is one pitch in one frame.
type point struct {
	track                int
	hz, octave, salience float32
	// share is the part of each bin that the pitch's harmonics explain.
	share [Bins]float32
}

// Track is a pitch followed through consecutive frames. It is a node of the graph.
type Track struct {
	// first counts frames from the start of the recording.
	first int
	// octaves is the pitch in each frame, above lowestPitchHz.
	octaves []float32
	// mass is the summed amplitude that the track explains.
	mass float64
	// solo runs from 0 to 1, for a track around which only one pitch sounds at a time.
	solo   float32
	traits [traitCount][]float32
}

func (t *Track) last() int { return t.first + len(t.octaves) - 1 }

func (t *Track) middle() int { return (t.first + t.last()) / 2 }

// Stretch is a few seconds of a recording, with the pitch tracks in them.
type Stretch struct {
	*scene
	// frequency is the instantaneous one of each bin.
	frequency dsp.Plane
	// points has an entry for each frame.
	points [][]point
	tracks []*Track
}

// Listen finds the tracks in a spectrogram that begins at the given frame of the recording.
func (s *Separator) Listen(spectrum dsp.Spectrogram, first int) *Stretch {
	heard := &Stretch{scene: newScene(spectrum), points: make([][]point, spectrum.Frames)}
	heard.frequency = heard.instantaneous()
	features, runner := s.comb.features(s.engine, heard.scene), s.weights.Pitch.NewRunner(s.engine, pitchInputs, pitches)
	logits := make([]float32, pitches)
	var before []point
	for t := range heard.frames {
		runner.Logits(logits, features.of(t))
		points := salientPitches(logits)
		shareBins(points, heard.frequency.Row(t))
		heard.link(before, points, first+t)
		heard.points[t], before = points, points
	}
	heard.describe(first)
	return heard
}

// Tracks returns those whose middle lies in frames [lo, hi) of the recording.
func (s *Stretch) Tracks(lo, hi int) []*Track {
	return slices.DeleteFunc(slices.Clone(s.tracks), func(t *Track) bool { return t.middle() < lo || t.middle() >= hi })
}

func salientPitches(logits []float32) []point {
	var peaks []int
	for p, logit := range logits {
		if logit >= logits[max(0, p-1)] && (p == pitches-1 || logit > logits[p+1]) && salience(logit) > leastSalience {
			peaks = append(peaks, p)
		}
	}
	slices.SortStableFunc(peaks, func(a, b int) int { return cmp.Compare(logits[b], logits[a]) })
	points := make([]point, min(len(peaks), pitchesPerFrame))
	for i := range points {
		candidate := float32(peaks[i]) + peakOffset(logits, peaks[i])
		points[i].hz, points[i].octave, points[i].salience = pitchHz(candidate), candidate/perOctave, salience(logits[peaks[i]])
	}
	return points
}

// salience is the probability of a pitch. The network learned from thinned negatives, which raised its odds.
func salience(logit float32) float32 { return network.Sigmoid(logit - float32(math.Log(thinning))) }

// shareBins divides each bin among the pitches, by how near its frequency lies to one of their harmonics.
func shareBins(points []point, frequency []float32) {
	for f, hz := range frequency {
		width := 5 + 0.008*binHz*float32(f)
		sum := float32(unexplained)
		for i := range points {
			p := &points[i]
			_, off := nearestHarmonic(hz / p.hz)
			if widths := off * p.hz / width; widths < 5 {
				// A high pitch has fewer harmonics, so a hit on one says more.
				p.share[f] = p.salience * float32(gaussian(float64(widths), 1)) * p.hz / (20 * width)
				sum += p.share[f]
			}
		}
		for i := range points {
			points[i].share[f] /= sum
		}
	}
}

// link continues a track where its last point and a new one are each other's nearest, and starts tracks at the others.
func (s *Stretch) link(before, points []point, frame int) {
	for i := range points {
		p := &points[i]
		if j := nearestPoint(before, p.octave); j >= 0 && nearestPoint(points, before[j].octave) == i {
			p.track = before[j].track
		} else {
			p.track, s.tracks = len(s.tracks), append(s.tracks, &Track{first: frame})
		}
		s.tracks[p.track].octaves = append(s.tracks[p.track].octaves, p.octave)
	}
}

// nearestPoint returns -1 if none is within widestStep.
func nearestPoint(points []point, octave float32) int {
	nearest, least := -1, float32(widestStep)
	for i := range points {
		if step := abs(points[i].octave - octave); step < least {
			nearest, least = i, step
		}
	}
	return nearest
}
