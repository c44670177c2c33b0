package command

import (
	"fmt"
	"slices"
	"strings"
)

const helpWidth = 100

// commandNames sorts the commands by rank and returns their names.
func commandNames() (names []string) {
	slices.SortFunc(commands, func(a, b command) int { return a.rank - b.rank })
	for _, c := range commands {
		names = append(names, c.name)
	}
	return names
}

func overview() string {
	var text strings.Builder
	text.WriteString("ascfast finds clusters of any shape in millions of rows, by anchor-based spectral clustering.\n\nCommands:\n")
	for i, name := range commandNames() {
		fmt.Fprintf(&text, "  %-12s %s\n", name, commands[i].summary)
	}
	text.WriteString(`
Try it:
  ascfast gen moons -n 100000 -o moons.csv
  ascfast cluster moons.csv --label-column class -o labels.csv --plot moons.png

` + "`ascfast help COMMAND` lists a command's flags, with examples.\n")
	return text.String()
}

func (c command) help(flags *flagSet) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage: %s [flags]\n\n%s.\n", c.usage(), c.summary)
	if c.details != "" {
		fmt.Fprintf(&text, "\n%s\n", strings.TrimSpace(c.details))
	}
	fmt.Fprintf(&text, "\nExamples:\n%s\n", strings.Trim(c.examples, "\n"))
	flags.writeHelp(&text)
	return text.String()
}

// wrap breaks a text into lines that begin at the given column.
func wrap(text string, indent int) string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && indent+len(lines[last])+1+len(word) <= helpWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", indent))
}

// suggest returns the way out of a mistyped name: the likeliest one, or else the help to read.
func suggest(typed string, known []string, help string) string {
	best, least := "", 3
	for _, name := range known {
		distance := editDistance(typed, name)
		if len(typed) > 4 && strings.HasPrefix(name, typed) {
			distance = 1
		}
		if distance < least && len(name) > 2 {
			best, least = name, distance
		}
	}
	if best == "" {
		return "see `" + help + "`"
	}
	return "did you mean " + best + "?"
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
