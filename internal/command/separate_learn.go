package command

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ascfast/ascfast/speech"
)

func init() {
	register(command{
		name: "learn-voices", rank: 34, arguments: "FOLDER -o WEIGHTS", minArgs: 1, maxArgs: 1,
		summary: "Learn the weights of separate from clean recordings",
		details: `
FOLDER holds a folder of WAV files for each speaker, or one WAV file for each. In every file one
person speaks alone, with little noise. A few seconds from each of some dozens of speakers suffice.`,
		examples: `
  ascfast learn-voices speakers -o mine.weights
  ascfast separate interview.wav -o voices --weights mine.weights
`,
		define: defineLearnVoices,
	})
}

type learnVoicesCall struct {
	options speech.LearnOptions
	output  string
}

func defineLearnVoices(f *flagSet) action {
	c := &learnVoicesCall{}
	f.section("Learning")
	f.Var(count(&c.options.Mixtures, 1, speech.MaxMixtures), "mixtures", "the number of mixtures to make and learn from (default: "+thousands(speech.DefaultMixtures)+")")
	f.Var(seed(&c.options.Seed), "seed", "one seed always gives the same result (default: 0)")
	f.section("Output")
	f.StringVarP(&c.output, "output", "o", "", "the `FILE` for the weights")
	runtimeFlags(f, &c.options.Runtime)
	return c.run
}

func (c *learnVoicesCall) run(s *session, args []string) error {
	if c.output == "" {
		return usagef("name a file for the weights, such as -o mine.weights")
	}
	if _, err := s.runtime(&c.options.Runtime); err != nil {
		return err
	}
	paths, err := listSpeakers(args[0])
	if err != nil {
		return err
	}
	all := slices.Concat(paths...)
	out, err := s.create("-o", c.output, all)
	if err != nil {
		return err
	}
	speakers, duration := make([][]*speech.Recording, len(paths)), 0.0
	for speaker, files := range paths {
		for _, path := range files {
			recording, err := openRecording(path)
			if err != nil {
				return err
			}
			speakers[speaker], duration = append(speakers[speaker], recording), duration+recording.Seconds()
		}
	}
	began := time.Now()
	weights, err := speech.Learn(s.ctx, speakers, c.options)
	if fault, ok := errors.AsType[*speech.RecordingError](err); ok {
		return blame(paths[fault.Speaker][fault.Recording], fault.Err)
	} else if err != nil {
		return blame(args[0], err)
	}
	s.say("Learned from %s of %s, %.0f s of sound, in %s.", plural(len(all), "recording"), plural(len(speakers), "speaker"), duration, seconds(time.Since(began)))
	return weights.Save(out)
}

// listSpeakers returns the WAV files under each entry of a folder that has any. Hidden entries are passed over.
func listSpeakers(folder string) (speakers [][]string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, blame(folder, err)
	}
	for _, entry := range entries {
		var files []string
		// Unlike filepath.WalkDir, this follows a root that is a link.
		err := fs.WalkDir(os.DirFS(folder), entry.Name(), func(name string, found fs.DirEntry, err error) error {
			path, hidden := filepath.Join(folder, name), strings.HasPrefix(filepath.Base(name), ".")
			switch {
			case err != nil:
				return blame(path, err)
			case hidden && found.IsDir():
				return fs.SkipDir
			case !hidden && !found.IsDir() && strings.EqualFold(filepath.Ext(name), ".wav"):
				files = append(files, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if files != nil {
			speakers = append(speakers, files)
		}
	}
	return speakers, nil
}
