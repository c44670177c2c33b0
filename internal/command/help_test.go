package command

import (
	"strings"
	"testing"
)

func (c command) declared() *flagSet {
	flags := newFlagSet(c.name)
	c.define(flags)
	return flags
}

func TestExamplesParse(t *testing.T) {
	for _, c := range commands {
		for line := range strings.Lines(strings.ReplaceAll(c.examples, "\\\n", "")) {
			line, _, _ = strings.Cut(line, "#")
			line, _, _ = strings.Cut(line, "|")
			if args, ok := strings.CutPrefix(strings.TrimSpace(line), "ascfast "+c.name); ok {
				flags := c.declared()
				if err := flags.Parse(strings.Fields(args)); err != nil || flags.NArg() < c.minArgs || flags.NArg() > c.maxArgs {
					t.Errorf("%s: %d arguments, %v", line, flags.NArg(), err)
				}
			}
		}
	}
}
