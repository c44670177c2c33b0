package command

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/internal/show/plot"
	"github.com/ascfast/ascfast/speech"
)

func init() {
	register(command{
		name: "separate", rank: 32, arguments: "MIX.wav [-k N] -o FOLDER", minArgs: 1, maxArgs: 1,
		summary: "Write each voice of a recording to its own file",
		details: `
MIX.wav has one channel and two voices, or two channels and up to four voices that stay in their
places. The results are far below those of neural separators. On one channel, two like voices may
come out worse than the mixture.`,
		examples: `
  ascfast separate interview.wav -o voices
  ascfast separate meeting.wav -k 3 -o voices --plot voices.png
`,
		define: defineSeparate,
	})
}

type separateCall struct {
	k                     int
	options               speech.Options
	folder, plot, weights string
	equalWeights          bool
}

func defineSeparate(f *flagSet) action {
	c := &separateCall{k: 2}
	f.section("Voices")
	f.VarP(count(&c.k, 2, speech.MaxVoices), "clusters", "k", "the number of voices (default: 2)")
	f.StringVar(&c.weights, "weights", "", "for one channel: a `FILE` from learn-voices (default: the weights that are built in)")
	f.BoolVar(&c.equalWeights, "equal-weights", false, "for one channel: let every cue count the same, to hear what learning adds")
	f.section("Output")
	f.StringVarP(&c.folder, "output", "o", "", "the `FOLDER` for voice1.wav, voice2.wav and so on; it is made if need be")
	f.StringVar(&c.plot, "plot", "", "the spectrogram coloured by voice, as a .png or .svg `FILE`")
	runtimeFlags(f, &c.options.Runtime)
	return c.run
}

func (c *separateCall) run(s *session, args []string) (err error) {
	if c.folder == "" || c.folder == standardStream {
		return usagef("name a folder for the voices, such as -o voices")
	}
	if _, err := s.runtime(&c.options.Runtime); err != nil {
		return err
	}
	mix, err := openRecording(args[0])
	if err != nil {
		return err
	}
	if err := speech.CheckVoices(mix, c.k); err != nil {
		return err
	}
	if err := c.loadWeights(); err != nil {
		return err
	}
	if _, absent := os.Lstat(c.folder); absent != nil {
		defer func() {
			if err != nil {
				os.Remove(c.folder)
			}
		}()
	}
	inputs := args
	if c.weights != "" {
		inputs = []string{args[0], c.weights}
	}
	files, err := c.createVoices(s, inputs)
	if err != nil {
		return err
	}
	picture, err := s.createPicture("--plot", c.plot, inputs)
	if err != nil {
		return err
	}
	began := time.Now()
	c.options.Spectrogram = picture != nil
	result, err := speech.SeparateWAV(s.ctx, mix, files, c.options)
	if err != nil {
		return blame(args[0], err)
	}
	c.sayResult(s, mix, result, time.Since(began))
	if picture == nil {
		return nil
	}
	s.progress.begin(stagePlot)
	return picture.draw(voicesFigure(filepath.Base(args[0]), mix, result))
}

func (c *separateCall) loadWeights() error {
	if c.weights != "" {
		file, err := os.Open(c.weights)
		if err != nil {
			return blame(c.weights, err)
		}
		defer file.Close()
		if c.options.Weights, err = speech.LoadWeights(file); err != nil {
			return blame(c.weights, err)
		}
	} else if c.equalWeights {
		c.options.Weights = speech.DefaultWeights()
	}
	if c.equalWeights {
		c.options.Weights = c.options.Weights.WithEqualCues()
	}
	return nil
}

func voiceName(voice int) string { return fmt.Sprintf("voice%d.wav", voice+1) }

func (c *separateCall) createVoices(s *session, inputs []string) (files []io.Writer, err error) {
	if err := os.MkdirAll(c.folder, 0o777); err != nil {
		return nil, &dataio.Error{Path: c.folder, Err: fmt.Errorf("cannot be made a folder: %w; choose another place", errors.Unwrap(err))}
	}
	for voice := range c.k {
		file, err := s.create("-o", filepath.Join(c.folder, voiceName(voice)), inputs)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func (c *separateCall) sayResult(s *session, mix *speech.Recording, result *speech.Result, elapsed time.Duration) {
	s.say("Separated %s in %.1f s of sound from %s in %s.", plural(c.k, "voice"), mix.Seconds(), plural(result.Microphones, "microphone"), seconds(elapsed))
	for i, voice := range result.Voices {
		mark := fmt.Sprintf("pitch about %.0f Hz", voice.Pitch)
		if result.Microphones == 2 {
			mark = fmt.Sprintf("%+.1f dB and %+.2f ms in the right channel", voice.Balance, 1000*voice.Delay)
		}
		s.say("%s: %.0f%% of the energy, %s.", filepath.Join(c.folder, voiceName(i)), 100*voice.Share, mark)
	}
	if result.Microphones < mix.Channels() {
		s.remark([]string{"both channels hold the same signal, so the voices were told apart by pitch and timbre"}, nil)
	}
	if result.Microphones == 2 && c.options.Weights != nil {
		s.remark(nil, []string{"the weights were not used, since two microphones need none"})
	}
	for voice := c.k; voice < speech.MaxVoices; voice++ {
		path := filepath.Join(c.folder, voiceName(voice))
		if _, err := os.Stat(path); err == nil {
			s.remark(nil, []string{path + " is not from this run, and was left as it is"})
		}
	}
	s.remark(nil, result.Warnings)
}

func voicesFigure(title string, mix *speech.Recording, result *speech.Result) plot.Figure {
	cells := result.Spectrogram
	panel := plot.Spectrogram{Title: title, Columns: cells.Columns, Bins: cells.Bins, Seconds: mix.Seconds(), TopHz: cells.TopHz, Powers: cells.Powers}
	for voice := range result.Voices {
		panel.Names = append(panel.Names, voiceName(voice))
	}
	return plot.Figure{Panels: []plot.Panel{panel}, Wide: true}
}

// openRecording leaves the file open for the rest of the run.
func openRecording(path string) (*speech.Recording, error) {
	size, err := recordingSize(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, blame(path, err)
	}
	recording, err := speech.OpenWAV(file, size)
	return recording, blame(path, err)
}

func recordingSize(path string) (int64, error) {
	info, err := os.Stat(path)
	switch {
	case path == standardStream || err == nil && !info.IsDir() && !info.Mode().IsRegular():
		return 0, usagef("a recording is read twice, so it cannot come from a pipe; save it as a file")
	case err != nil:
		return 0, blame(path, err)
	case info.IsDir():
		return 0, blame(path, errors.New("it is a folder; name a WAV file"))
	}
	return info.Size(), nil
}

// blame names the file that an error is about, unless the error names a file or a flag already.
func blame(path string, err error) error {
	if err == nil || is[*dataio.Error](err) || is[*ascfast.OptionError](err) {
		return err
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return &dataio.Error{Path: path, Err: err}
}
