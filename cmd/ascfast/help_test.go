package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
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

func TestEveryFlagIsInTheManual(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	var manual []byte
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	for _, c := range commands {
		c.declared().VisitAll(func(flag *pflag.Flag) {
			if !strings.Contains(string(manual), "`"+typed(flag)) {
				t.Errorf("docs/ lacks %s of %s", typed(flag), c.name)
			}
		})
	}
}
