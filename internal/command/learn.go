package command

import (
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio"
)

// openToLearn opens the inputs, and takes the classes of --learn-from into the options.
func (c *clusterCall) openToLearn(s *session, inputs []string) (*dataio.Dataset, error) {
	// A data set has one column of classes, so true classes beside the known ones take a second reading.
	scored := c.scored()
	if scored && slices.Contains(inputs, "-") {
		return nil, usagef("--learn-from with another --label-column reads the input twice, so it must be a file")
	}
	read := c.read
	if read.LabelColumn = c.learnFrom; scored {
		read.DropColumns = slices.Concat(c.read.DropColumns, []string{c.read.LabelColumn})
	}
	data, err := s.open(inputs, read, c.options.Threads)
	if err != nil {
		return nil, renamed(err, "--label-column", "--learn-from")
	}
	if c.options.LearnFrom, err = knownClasses(data); err != nil || !scored {
		return data, err
	}
	if err := data.Close(); err != nil {
		return nil, err
	}
	read.LabelColumn, read.DropColumns[len(read.DropColumns)-1] = c.read.LabelColumn, c.learnFrom
	return s.open(inputs, read, c.options.Threads)
}

// scored reports whether the classes of the input may score the labels. Those that were learned from would only flatter them.
func (c *clusterCall) scored() bool {
	named := c.read.LabelColumn
	return c.learnFrom == "" || named != "" && named != "none" && !strings.EqualFold(named, c.learnFrom)
}

// knownClasses returns the class of each row. The name -1 stands for none, unless that would leave a single class.
func knownClasses(data *dataio.Dataset) ([]int32, error) {
	classes := make([]int32, data.Rows())
	err := data.Classes(0, classes)
	if none := slices.Index(data.ClassNames, "-1"); none >= 0 && len(data.ClassNames) > 2 {
		for i, class := range classes {
			if int(class) == none {
				classes[i] = -1
			}
		}
	}
	return classes, err
}

// renamedError is an error whose message names another flag.
type renamedError struct {
	error
	message string
}

func (e renamedError) Error() string { return e.message }
func (e renamedError) Unwrap() error { return e.error }

func renamed(err error, flag, instead string) error {
	return renamedError{err, strings.ReplaceAll(err.Error(), flag, instead)}
}
