package dataio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/text"
)

// pajek is the state of a walk through the sections of a .net file.
type pajek struct {
	*network
	section string
	// matrixRow counts the rows of a matrix so far.
	matrixRow int
}

func (n *network) readPajek(reader *text.Reader) error {
	p := pajek{network: n}
	return reader.EachLine(func(line []byte) error {
		if len(line) == 0 || line[0] == '%' {
			return nil
		}
		return p.readLine(string(line), strings.Fields(string(line)))
	})
}

func (p *pajek) readLine(line string, words []string) error {
	if line[0] == '*' {
		p.section, p.matrixRow = strings.ToLower(words[0]), 0
		switch {
		case p.section == "*vertices" && p.count == 0 && len(words) > 1:
			return p.number(words[1])
		case !slices.Contains([]string{"*network", "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"}, p.section):
			return fmt.Errorf("the Pajek section %s is not read here; save one network alone", quote(words[0]))
		}
		return nil
	}
	if p.section == "*matrix" {
		return p.readMatrixRow(words)
	}
	from, err := p.numbered(words[0])
	if err != nil {
		return err
	}
	targets, weight := words[1:], ""
	switch p.section {
	case "*vertices":
		if int(from) == len(p.labels) && len(words) > 1 {
			label, _ := arffWord(line[len(words[0]):], " \t")
			p.labels = append(p.labels, label)
		}
		return nil
	case "*edges", "*arcs":
		if len(targets) == 0 {
			return errors.New("the edge has one node; mend it")
		}
		if targets = targets[:1]; len(words) > 2 && isAmount(words[2]) {
			weight = words[2]
		}
	}
	for _, target := range targets {
		to, err := p.numbered(target)
		if err == nil {
			err = p.linkPlaces(from, to, weight)
		}
		// A file may have both, and an edge is then worth two arcs.
		if err == nil && from != to && strings.HasPrefix(p.section, "*edges") {
			err = p.linkPlaces(to, from, weight)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pajek) readMatrixRow(weights []string) error {
	if p.matrixRow++; p.matrixRow > p.count || len(weights) != p.count {
		return fmt.Errorf("the Pajek matrix is not %d by %d; save the network with its edges", p.count, p.count)
	}
	for to, weight := range weights {
		if strings.Trim(weight, "0.") != "" {
			if err := p.linkPlaces(int32(p.matrixRow-1), int32(to), weight); err != nil {
				return err
			}
		}
	}
	return nil
}

// isMETIS reports whether a text is whole numbers under two to four of them, in lines of more lengths than a list of edges has.
func isMETIS(head []byte, path string) bool {
	var first []string
	lengths := map[int]bool{}
	for line := range bytes.Lines(head[:bytes.LastIndexByte(head[:min(len(head), 1<<14)], '\n')+1]) {
		if line[0] == '%' {
			continue
		}
		words := strings.Fields(string(line))
		if len(bytes.Trim(line, "0123456789 \t\r\n")) > 0 {
			return false
		}
		if first == nil && len(words) > 0 {
			first = words
		}
		if len(words) > 0 {
			lengths[len(words)] = true
		}
	}
	if len(first) < 2 || len(first) > 4 {
		return false
	}
	if extension, _ := extensions(path); extension == ".graph" {
		return len(lengths) > 1 || first[0] == first[1] && len(first[0]) > 1 // The last is a ring.
	}
	return len(lengths) > 3
}

// readMETIS reads a line of neighbours for each node, under the numbers of nodes and edges.
func (n *network) readMETIS(reader *text.Reader) error {
	var edges, skip, stride, node int
	err := reader.EachLine(func(line []byte) (err error) {
		words := strings.Fields(string(line))
		switch {
		case bytes.HasPrefix(line, []byte{'%'}) || len(words) == 0 && (stride == 0 || node == n.count):
			return nil
		case stride == 0:
			edges, skip, stride, err = n.readMETISHeader(words)
			return err
		case node == n.count:
			return fmt.Errorf("there are more lines than the %d nodes", n.count)
		case len(words) < skip || (len(words)-skip)%stride != 0:
			return errors.New("the line lacks a weight")
		}
		for words = words[skip:]; len(words) > 0 && err == nil; words = words[stride:] {
			var to int32
			if to, err = n.numbered(words[0]); err == nil {
				err = n.linkPlaces(int32(node), to, strings.Join(words[1:stride], ""))
			}
		}
		node++
		return err
	})
	if listed := len(n.links.rows); err == nil && listed != 2*edges {
		err = fmt.Errorf("the first line states %d edges, and %d ends of edges are listed", edges, listed)
	}
	if err != nil && n.pool.Err() == nil {
		return fmt.Errorf("the file is taken for METIS, but %w; mend it, or save a list of edges and give --format edges", err)
	}
	return cmp.Or(n.pool.Err(), err)
}

// readMETISHeader returns the number of edges, of values before a node's neighbours, and of values for each neighbour.
func (n *network) readMETISHeader(words []string) (edges, skip, stride int, err error) {
	const sizes, nodeWeights, edgeWeights = 100, 10, 1
	header := [4]int{3: 1}
	for i, word := range words {
		if i < len(header) {
			header[i], err = strconv.Atoi(word)
		}
		if err != nil || len(words) < 2 || i >= len(header) || header[i] < 0 || header[i] > 1<<40 {
			return 0, 0, 0, errors.New("the line does not give the numbers of nodes and edges")
		}
	}
	has := func(digit int) int { return min(1, header[2]/digit%10) }
	return header[1], has(sizes) + has(nodeWeights)*header[3], 1 + has(edgeWeights), n.number(words[0])
}
