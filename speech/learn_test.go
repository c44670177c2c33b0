package speech_test

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/voices"
	"github.com/ascfast/ascfast/speech"
)

func speakers(t *testing.T) (all [][]*speech.Recording) {
	for i := range 6 {
		rate, speaker := 8000*(1+i%2), voices.Speaker{Pitch: 95 + 28*float64(i), Tract: 1 + 0.04*float64(i), Seed: 100 + uint64(i)}
		all = append(all, []*speech.Recording{record(t, rate, speaker.Say(rate, 5, 0))})
	}
	return all
}

func TestLearnedWeightsSeparateNewVoices(t *testing.T) {
	learned, err := speech.Learn(t.Context(), speakers(t), speech.LearnOptions{Mixtures: 24})
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := learned.Save(&file); err != nil {
		t.Fatal(err)
	}
	if _, err := speech.LoadWeights(bytes.NewReader(file.Bytes()[:file.Len()-1])); err == nil {
		t.Error("a file that was cut short was read")
	}
	loaded, err := speech.LoadWeights(&file)
	if err != nil || !reflect.DeepEqual(loaded, learned) || reflect.DeepEqual(loaded, learned.WithEqualCues()) {
		t.Fatalf("the weights changed in the file, or the cues' were not learned; the error is %v", err)
	}
	man, woman, mix := couple(8000, 3, 1)
	got, _ := separate(t, record(t, 8000, mix), 2, speech.Options{Weights: loaded})
	requireGain(t, got[0][0], man, mix, 6)
	requireGain(t, got[1][0], woman, mix, 6)
}

func TestLearningIgnoresThreads(t *testing.T) {
	learn := func(threads int) *speech.Weights {
		w, err := speech.Learn(t.Context(), speakers(t), speech.LearnOptions{Mixtures: 3, Runtime: ascfast.Runtime{Threads: threads}})
		if err != nil {
			t.Fatal(err)
		}
		return w
	}
	if !reflect.DeepEqual(learn(1), learn(3)) {
		t.Error("the weights depend on the threads")
	}
}

func TestLearningRefusals(t *testing.T) {
	good, silent := speakers(t)[0], []*speech.Recording{record(t, 8000, make([]float32, 8000))}
	learn := func(speakers ...[]*speech.Recording) error {
		_, err := speech.Learn(t.Context(), speakers, speech.LearnOptions{Mixtures: 2})
		return err
	}
	if learn(good) == nil || learn(good, nil) == nil {
		t.Error("one speaker was enough")
	}
	if err := learn(good, silent); !errors.Is(err, speech.ErrNoSpeech) {
		t.Errorf("the error is %v", err)
	}
	err := learn(good, []*speech.Recording{record(t, 8000, []float32{float32(math.Inf(1))})})
	if fault, ok := errors.AsType[*speech.RecordingError](err); !ok || fault.Speaker != 1 {
		t.Errorf("the error is %v", err)
	}
}
