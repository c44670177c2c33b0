package command

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"unicode"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/dataio"
	"github.com/ascfast/ascfast/parallel"
)

// usageError is a wrong call, as opposed to bad data.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// signalError is the signal that ended the run.
type signalError syscall.Signal

func (signalError) Error() string { return "stopped; no file was written" }

func exitCode(err error) int {
	if signal, ok := errors.AsType[signalError](err); ok {
		return 128 + int(signal)
	}
	switch {
	case err == nil:
		return 0
	case is[usageError](err), is[*ascfast.OptionError](err), errors.Is(err, dataio.ErrOption):
		return 2
	}
	return 1
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// explain returns the sentence that the user sees for an error.
func explain(err error) string {
	if option, ok := errors.AsType[*ascfast.OptionError](err); ok {
		return option.Spelled(ascfast.CommandSpelling)
	}
	if fault, ok := errors.AsType[*parallel.PanicError](err); ok {
		return fmt.Sprintf("internal error (%v); please report it with the command and the output of `ascfast info`", fault.Value)
	}
	if errors.Is(err, syscall.EPIPE) {
		return "the reader of the output closed it early, so no file was written; send the labels to a file with -o"
	}
	return err.Error()
}

// dashed returns a flag as the user types it.
func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// printable joins lines, and spells out the control characters that names from
// a file may hold, which a terminal would obey.
func printable(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		for _, r := range line {
			if unicode.IsControl(r) {
				text.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
			} else {
				text.WriteRune(r)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}
