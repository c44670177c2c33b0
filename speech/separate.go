package speech

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/machine/linalg"
	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/parallel"
	"github.com/ascfast/ascfast/speech/internal/mono"
	"github.com/ascfast/ascfast/speech/internal/stereo"
)

// MaxVoices is the most that two microphones can part. One parts two.
const MaxVoices = stereo.MaxVoices

// The stages that [ascfast.Runtime.Progress] is told of.
const (
	StageListen   ascfast.Stage = "listen"
	StageSeparate ascfast.Stage = "separate"
	StageLearn    ascfast.Stage = "learn"
)

// ErrNoSpeech is the cause of an error where a recording is silent, or too little in it sounds like a voice.
var ErrNoSpeech = mono.ErrNoSpeech

// Options tunes [Separate]. The zero value is right for most recordings.
type Options struct {
	// Weights are used on one microphone. Nil means [DefaultWeights].
	Weights *Weights
	// Spectrogram asks for [Result.Spectrogram].
	Spectrogram bool
	ascfast.Runtime
}

// Result describes the voices that were found.
type Result struct {
	// Microphones is 1 or 2. It is 1 for two channels that hold the same signal.
	Microphones int
	// Voices runs from low to high on one microphone, and from left to right on two.
	Voices      []Voice
	Spectrogram *Spectrogram
	Warnings    []string
}

// Voice is what tells one voice from the others.
type Voice struct {
	// Share is its part of all the voices' energy.
	Share float64
	// Pitch is its mean pitch in Hz, on one microphone.
	Pitch float64
	// On two microphones, Balance is how many decibels louder it is in the right
	// channel than in the left, and Delay how many seconds later it arrives there.
	Balance, Delay float64
}

// Separate divides a recording into k voices, each with the recording's rate,
// channels and length. It hands them to emit a few seconds at a time, in order,
// from one goroutine at a time. emit may keep the samples.
func Separate(ctx context.Context, mix *Recording, k int, opts Options, emit func(voice int, channels [][]float32) error) (result *Result, err error) {
	defer parallel.Recover(&err)
	if err := CheckVoices(mix, k); err != nil {
		return nil, err
	}
	engine, err := newEngine(ctx, opts.Runtime)
	if err != nil {
		return nil, err
	}
	j := &job{mix, opts, engine, &Result{Voices: make([]Voice, k)}}
	if mix.missing > 0 {
		j.warn("the file ends %.3g s before its header says; what it holds was separated", mix.seconds(mix.missing))
	}
	var found splitter
	if mix.channels == 1 {
		found, err = j.findByPitch([]float32{1})
	} else {
		found, err = j.findByPlace()
	}
	if err == nil {
		err = j.stream(found, emit)
	}
	if err != nil {
		return nil, err
	}
	return j.result, nil
}

// SeparateWAV is [Separate] into one WAV file for each voice. The files have the
// recording's sample format, or 16 bits where that has fewer.
func SeparateWAV(ctx context.Context, mix *Recording, files []io.Writer, opts Options) (*Result, error) {
	if err := CheckVoices(mix, len(files)); err != nil {
		return nil, err
	}
	writers := make([]*wavWriter, len(files))
	for voice, file := range files {
		var err error
		if writers[voice], err = newWAVWriter(file, mix); err != nil {
			return nil, err
		}
	}
	result, err := Separate(ctx, mix, len(files), opts, func(voice int, channels [][]float32) error { return writers[voice].write(channels) })
	if err != nil {
		return nil, err
	}
	for voice, w := range writers {
		if err := w.Close(); err != nil {
			return nil, err
		}
		if w.clipped > 0 {
			result.Warnings = append(result.Warnings, fmt.Sprintf("voice %d passes full scale in %d of its samples, which were clipped; a recording saved as float avoids that", voice+1, w.clipped))
		}
	}
	return result, nil
}

// CheckVoices fails if a recording has too few channels for k voices, or k is out of range.
func CheckVoices(mix *Recording, k int) error {
	switch {
	case mix == nil || mix.load == nil:
		return errors.New("there is no recording; make one with NewRecording or OpenWAV")
	case k < 2 || k > MaxVoices:
		return &ascfast.OptionError{Option: "k", Problem: fmt.Sprintf("must be from 2 to %d voices, not %d", MaxVoices, k)}
	case k > 2 && mix.channels == 1:
		return &ascfast.OptionError{Option: "k", Problem: fmt.Sprintf("must be 2 for a recording with one channel; %d voices need two microphones", k)}
	}
	return nil
}

func newEngine(ctx context.Context, rt ascfast.Runtime) (linalg.Engine, error) {
	info, err := ascfast.Describe(rt)
	if err != nil {
		return linalg.Engine{}, err
	}
	backend, err := linalg.New(info.Backend)
	if err != nil {
		return linalg.Engine{}, err
	}
	level, err := kernel.ParseSIMD(info.SIMD)
	return linalg.NewEngine(parallel.New(ctx, rt.Threads), backend, level), err
}

// job is one call of Separate.
type job struct {
	mix    *Recording
	opts   Options
	engine linalg.Engine
	result *Result
}

func (j *job) warn(format string, args ...any) {
	j.result.Warnings = append(j.result.Warnings, fmt.Sprintf(format, args...))
}

func report(rt ascfast.Runtime, stage ascfast.Stage, done, total int) {
	if rt.Progress != nil {
		rt.Progress(ascfast.Progress{Stage: stage, Done: done, Total: total})
	}
}
