package command

import (
	"runtime"
	"slices"

	"github.com/ascfast/ascfast"
)

// optionFlags declares a flag for each option in a group of the engine's table. set is [ascfast.Options.Set].
func optionFlags(f *flagSet, group string, set func(name, value string) error) {
	f.section(group)
	for _, option := range ascfast.OptionTable() {
		if option.Group == group {
			f.Var(parser{option.Values, func(text string) error { return set(option.Name, text) }}, option.Name, option.Help)
			if option.Values == "false|true" {
				// A switch is on by its name alone.
				flag := f.Lookup(option.Name)
				flag.Value, flag.NoOptDefVal = parser{"", flag.Value.Set}, "true"
			}
		}
	}
}

// optionFlag declares one option of the table, under a description of its own.
func optionFlag(f *flagSet, o *ascfast.Options, name, help string) {
	table := ascfast.OptionTable()
	option := table[slices.IndexFunc(table, func(option ascfast.Option) bool { return option.Name == name })]
	f.Var(parser{option.Values, func(text string) error { return o.Set(name, text) }}, name, help)
}

// optionList takes several values of an option of the table, which field reads back.
func optionList[T comparable](target *[]T, name string, field func(ascfast.Options) T) parser {
	return listOf(target, func(value *T) parser {
		return parser{"", func(text string) error {
			var o ascfast.Options
			err := o.Set(name, text)
			*value = field(o)
			return err
		}}
	})
}

// runtimeFlags declares the flags that say how the work runs. Pass the result through [session.runtime].
func runtimeFlags(f *flagSet, rt *ascfast.Runtime) {
	rt.Spelling = ascfast.CommandSpelling
	optionFlags(f, "Running", func(name, value string) error {
		o := ascfast.Options{Runtime: *rt}
		err := o.Set(name, value)
		*rt = o.Runtime
		return err
	})
}

// runtime checks the flags of [runtimeFlags] before any work, and attaches the progress bar.
func (s *session) runtime(rt *ascfast.Runtime) (ascfast.Info, error) {
	if rt.Threads > 0 && rt.Threads < runtime.GOMAXPROCS(0) {
		// The garbage collector, too, keeps to the cores that the user allowed.
		runtime.GOMAXPROCS(rt.Threads)
	}
	if s.progress != nil {
		rt.Progress = func(p ascfast.Progress) { s.progress.set(p.Stage, int64(p.Done), int64(p.Total)) }
	}
	return ascfast.Describe(*rt)
}
