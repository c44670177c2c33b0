package command

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ascfast/ascfast"
)

// flagSet is a command's flags, under the headings that its help shows. As in
// pflag, a word in backquotes in a flag's description stands for its value.
type flagSet struct {
	*pflag.FlagSet
	// headings holds each title by the number of flags that come before it.
	headings map[int]string
	heading  string
}

func newFlagSet(name string) *flagSet {
	f := &flagSet{FlagSet: pflag.NewFlagSet(name, pflag.ContinueOnError), headings: map[int]string{}}
	f.SortFlags = false
	f.SetOutput(io.Discard)
	f.Usage = func() {}
	return f
}

// section puts the flags that are declared next under a heading, which may be the one in force.
func (f *flagSet) section(title string) {
	if title == f.heading {
		return
	}
	count := 0
	f.VisitAll(func(*pflag.Flag) { count++ })
	f.headings[count], f.heading = title, title
}

// typed returns a flag's name as messages show it.
func typed(flag *pflag.Flag) string {
	if flag.Shorthand != "" {
		return dashed(flag.Shorthand)
	}
	return dashed(flag.Name)
}

// refuse fails if one of the flags was given although it cannot apply. why continues its name.
func (f *flagSet) refuse(when bool, why string, names ...string) error {
	for _, name := range names {
		if when && f.Changed(name) {
			return usagef("%s %s; leave it out", typed(f.Lookup(name)), why)
		}
	}
	return nil
}

// refuseSlips catches two slips that the parser would turn into the name of a
// file: -output for --output, and a flag whose value was left out before the next.
func (f *flagSet) refuseSlips(args []string) error {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	for i, arg := range args {
		if long, _, _ := strings.Cut("-"+arg, "="); strings.HasPrefix(arg, "-") && f.spelled(long) != nil {
			return usagef("%s has no flag %s; did you mean %s?", f.Name(), long[1:], long)
		}
		if flag := f.spelled(arg); flag != nil && flag.NoOptDefVal == "" && i+1 < len(args) {
			if next := args[i+1]; strings.HasPrefix(next, "--") || f.spelled(next) != nil {
				return usagef("%s needs a value before %s; give it one or leave it out", arg, next)
			}
		}
	}
	return nil
}

// spelled returns the flag that an argument is the whole name of, or nil.
func (f *flagSet) spelled(arg string) *pflag.Flag {
	if name, ok := strings.CutPrefix(arg, "--"); ok {
		return f.Lookup(name)
	} else if len(arg) == 2 && arg[0] == '-' {
		return f.ShorthandLookup(arg[1:])
	}
	return nil
}

// refuseEmpty catches an empty value, such as an unset shell variable, which would pass for no flag at all.
func (f *flagSet) refuseEmpty() (err error) {
	f.Visit(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && flag.Value.String() == "" {
			err = usagef("%s was given an empty value; give it one or leave it out", typed(flag))
		}
	})
	return err
}

// explain rewords an error of the parser.
func (f *flagSet) explain(err error) error {
	help := "ascfast help " + f.Name()
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var known []string
		f.VisitAll(func(flag *pflag.Flag) { known = append(known, dashed(flag.Name)) })
		name := "--" + unknown.GetSpecifiedName()
		if letters := unknown.GetSpecifiedShortnames(); letters != "" {
			name = "-" + letters
		}
		return usagef("%s has no flag %s; %s", f.Name(), name, suggest(name, known, help))
	}
	if option, ok := errors.AsType[*ascfast.OptionError](err); ok {
		return option
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if wanted, ok := errors.AsType[mustBe](err); ok {
			return usagef("%s must be %s, not %q", typed(invalid.GetFlag()), wanted, invalid.GetValue())
		}
		return usagef("%s cannot be %q; see `%s`", typed(invalid.GetFlag()), invalid.GetValue(), help)
	}
	if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		return usagef("%s needs a value; see `%s`", typed(bare.GetFlag()), help)
	}
	return usagef("%v; see `%s`", err, help)
}

func (f *flagSet) writeHelp(w *strings.Builder) {
	const column = 32
	position := 0
	f.VisitAll(func(flag *pflag.Flag) {
		if title, ok := f.headings[position]; ok {
			fmt.Fprintf(w, "\n%s:\n", title)
		}
		position++
		value, description := pflag.UnquoteUsage(flag)
		name := "--" + flag.Name + " " + value
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if len(name) > column-4 {
			name += "\n" + strings.Repeat(" ", column-2)
		}
		fmt.Fprintf(w, "  %-*s  %s\n", column-4, name, wrap(description, column))
	})
}
