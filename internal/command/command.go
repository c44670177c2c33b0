package command

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ascfast/ascfast/parallel"
)

// command is a subcommand. Its file registers it from init.
type command struct {
	name string
	// rank orders the list of commands.
	rank int
	// arguments follows the name in the usage line.
	arguments string
	summary   string
	// details and examples appear in the command's help, as they are.
	details, examples string
	// minArgs and maxArgs bound the number of arguments that are not flags.
	minArgs, maxArgs int
	// define declares the flags and returns what runs once they are parsed.
	define func(f *flagSet) action
}

// action does a command's work. The session publishes its outputs if it returns nil.
type action func(s *session, args []string) error

// anyNumber is the maxArgs of a command that takes a list of files.
const anyNumber = 1 << 30

var commands []command

func register(c command) { commands = append(commands, c) }

// dispatch runs the command that the arguments name.
func dispatch(s *session, args []string) (err error) {
	defer parallel.Recover(&err)
	if len(args) == 0 {
		io.WriteString(s.stderr, overview())
		return usagef("name a command")
	}
	name, args := args[0], args[1:]
	switch name {
	case "help", "--help", "-h":
		if len(args) == 0 || strings.HasPrefix(args[0], "-") {
			_, err := io.WriteString(s.stdout, overview())
			return err
		}
		name, args = args[0], []string{"--help"}
	case "version", "--version":
		name = "info"
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if i < 0 {
		return usagef("there is no command %q; %s", name, suggest(name, commandNames(), "ascfast help"))
	}
	return commands[i].run(s, args)
}

func (c command) run(s *session, args []string) error {
	flags := newFlagSet(c.name)
	act := c.define(flags)
	flags.section("Messages")
	flags.BoolVarP(&s.quiet, "quiet", "q", false, "print only warnings and errors")
	if err := flags.Parse(args); errors.Is(err, pflag.ErrHelp) {
		_, err := io.WriteString(s.stdout, c.help(flags))
		return err
	} else if err != nil {
		return flags.explain(err)
	}
	if err := flags.refuseSlips(args); err != nil {
		return err
	}
	if n := flags.NArg(); n < c.minArgs {
		return usagef("an argument is missing; the call is `%s`", c.usage())
	} else if n > c.maxArgs {
		return usagef("%q is one argument too many; the call is `%s`", flags.Arg(c.maxArgs), c.usage())
	}
	if err := flags.refuseEmpty(); err != nil {
		return err
	}
	if first := slices.Index(flags.Args(), standardStream); first >= 0 && slices.Contains(flags.Args()[first+1:], standardStream) {
		return usagef("standard input, -, is given twice but can be read only once; name a file for one of them")
	}
	if !s.quiet {
		s.mu.Lock()
		s.progress = newProgressBar(s.stderr)
		s.mu.Unlock()
	}
	return act(s, flags.Args())
}

func (c command) usage() string {
	return strings.TrimSpace("ascfast " + c.name + " " + c.arguments)
}
