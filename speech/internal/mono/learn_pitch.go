package mono

import (
	"slices"

	"github.com/ascfast/ascfast/speech/internal/dsp"
	"github.com/ascfast/ascfast/speech/internal/network"
)

const (
	// thinning is the number of wrong pitches for each that becomes an example.
	thinning = 8
	// framesApart thins the frames, whose neighbours teach much the same.
	framesApart = 3
	// A clean frame has a pitch where its comb score passes voicedScore, and its loudest bin voicedLevel.
	voicedScore = 0.15
	voicedLevel = 0
	// The costs, in comb scores, of moving by one candidate and of starting or ending a pitch.
	moveCost   = 0.008
	switchCost = 0.12
	widestMove = 8
	unvoiced   = pitches
)

// pitchExamples takes the pitches of the clean voices as the truth about their mixture.
func (s *Separator) pitchExamples(m mixture) (examples []network.Example, err error) {
	truths := [2][]float32{s.cleanPitch(m.voices[0]), s.cleanPitch(m.voices[1])}
	features := s.comb.features(s.engine, newScene(m.sum))
	for t := 0; t < ExcerptFrames; t += framesApart {
		inputs := features.of(t)
		for p := range pitches {
			if min(abs(truths[0][t]-float32(p)), abs(truths[1][t]-float32(p))) <= 1 {
				examples = append(examples, network.NewExample(inputs, pitches, p, 1))
			} else if m.random.IntN(thinning) == 0 {
				examples = append(examples, network.NewExample(inputs, pitches, p, 0))
			}
		}
	}
	return examples, nil
}

// cleanPitch returns the candidate of a lone voice in each frame, by Viterbi's
// algorithm on the comb scores. A frame without a pitch gets one far out of range.
func (s *Separator) cleanPitch(voice dsp.Spectrogram) []float32 {
	clean := newScene(voice)
	scores, _ := s.comb.scores(s.engine, clean)
	from := dsp.NewGrid[uint8](clean.frames, pitches+1)
	before, now := make([]float32, pitches+1), make([]float32, pitches+1)
	for t := range clean.frames {
		origins, audible := from.Row(t), slices.Max(clean.level.Row(t)) > voicedLevel
		for p, score := range scores.Row(t) {
			best, origin := before[unvoiced]-switchCost, unvoiced
			for q := max(0, p-widestMove); q < min(pitches, p+widestMove+1); q++ {
				if total := before[q] - moveCost*abs(float32(p-q)); total > best {
					best, origin = total, q
				}
			}
			if now[p], origins[p] = best, uint8(origin); audible {
				now[p] += score
			}
		}
		now[unvoiced], origins[unvoiced] = before[unvoiced]+voicedScore, unvoiced
		if p := argmax(before); before[p]-switchCost > before[unvoiced] {
			now[unvoiced], origins[unvoiced] = before[p]-switchCost+voicedScore, uint8(p)
		}
		before, now = now, before
	}
	path := make([]float32, clean.frames)
	for t, p := clean.frames-1, argmax(before); t >= 0; t, p = t-1, int(from.Row(t)[p]) {
		if path[t] = -pitches; p != unvoiced {
			path[t] = float32(p) + peakOffset(scores.Row(t), p)
		}
	}
	return path
}
