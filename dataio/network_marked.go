package dataio

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/text"
)

// gml is the state of a walk through keys, values and brackets.
type gml struct {
	*network
	// open has the keys of the lists that are not closed, and fields the values of the current node or edge.
	open    []string
	fields  map[string]string
	pending string
	// rest is the start of a string that goes on in the next line.
	rest string
}

func (n *network) readGML(reader *text.Reader) error {
	g := gml{network: n, fields: map[string]string{}}
	err := reader.EachLine(func(line []byte) error { return g.readLine(string(line)) })
	if err == nil && (len(g.open) > 0 || g.rest != "") {
		return errors.New("the GML file ends inside a list, so it is truncated; copy or save it again")
	}
	return err
}

func (g *gml) readLine(line string) error {
	if g.rest != "" {
		// No key that is read has a value of several lines, so only its start is kept.
		end := strings.IndexByte(line, '"')
		if end < 0 {
			return nil
		}
		line, g.rest = g.rest+" "+line, ""
	}
	for line != "" && line[0] != '#' {
		end := max(1, strings.IndexAny(line+" ", " \t[]"))
		if line[0] == '"' {
			if end = strings.IndexByte(line[1:], '"') + 2; end == 1 {
				g.rest = line
				return nil
			}
		}
		if err := g.take(line[:end]); err != nil {
			return err
		}
		line = strings.TrimSpace(line[end:])
	}
	return nil
}

func (g *gml) take(token string) error {
	const inElement = 2
	switch key := g.pending; {
	case token == "[" && key != "":
		if g.open = append(g.open, key); len(g.open) == inElement {
			clear(g.fields)
		}
	case token == "]" && key == "" && len(g.open) > 0:
		if g.open = g.open[:len(g.open)-1]; len(g.open) == inElement-1 {
			return g.close(g.open[:inElement][inElement-1])
		}
	case token == "[" || token == "]":
		return fmt.Errorf("the GML file has a stray %s; mend it", token)
	case key == "":
		g.pending = token
		return nil
	case len(g.open) == inElement:
		g.fields[key] = html.UnescapeString(strings.Trim(token, `"`))
	}
	g.pending = ""
	return nil
}

func (g *gml) close(element string) error {
	switch element {
	case "node":
		return g.declare(g.fields["id"], cmp.Or(g.fields["label"], g.fields["name"]))
	case "edge":
		weight := g.fields[g.key]
		if g.options.WeightColumn == "" {
			weight = cmp.Or(weight, g.fields["value"])
		}
		return g.link(g.fields["source"], g.fields["target"], weight)
	}
	return nil
}

// xmlElement is a key, a node or an edge of GraphML or GEXF.
type xmlElement struct {
	ID      string `xml:"id,attr"`
	Source  string `xml:"source,attr"`
	Target  string `xml:"target,attr"`
	Weight  string `xml:"weight,attr"`
	For     string `xml:"for,attr"`
	Name    string `xml:"attr.name,attr"`
	Default string `xml:"default"`
	Data    []struct {
		Key   string `xml:"key,attr"`
		Value string `xml:",chardata"`
	} `xml:"data"`
	Nested *struct{} `xml:"graph"`
}

// value returns the element's data under one of some keys, or "".
func (e *xmlElement) value(keys map[string]bool) string {
	for _, data := range e.Data {
		if keys[data.Key] {
			return strings.TrimSpace(data.Value)
		}
	}
	return ""
}

// readXML reads GraphML, and GEXF, which names its nodes and edges alike.
func (n *network) readXML(reader *text.Reader) error {
	decoder := xml.NewDecoder(reader)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	weights, labels, usualWeight, root := map[string]bool{}, map[string]bool{}, "", ""
	for {
		token, err := decoder.Token()
		start, _ := token.(xml.StartElement)
		var e xmlElement
		name := start.Name.Local
		if root = cmp.Or(root, name); root != "" && root != "graphml" && root != "gexf" {
			return notRead("XML other than GraphML and GEXF", "save a table as CSV, and a graph as GraphML")
		}
		if name == "key" || name == "node" || name == "edge" {
			err = decoder.DecodeElement(&e, &start)
		}
		switch {
		case err == io.EOF:
			return nil
		case err != nil:
			if fault, ok := errors.AsType[*xml.SyntaxError](err); ok {
				err = &Error{Line: fault.Line, Err: fmt.Errorf("the GraphML or GEXF file is truncated or damaged (%s); copy or save it again", fault.Msg)}
			}
			return err
		case e.Nested != nil || name == "hyperedge":
			err = errors.New("GraphML's nested graphs and hyperedges are not read; save a flat graph")
		case name == "key" && e.For != "node" && strings.EqualFold(e.Name, n.key):
			weights[e.ID], usualWeight = true, strings.TrimSpace(e.Default)
		case name == "key" && e.For != "edge" && e.Name == "name":
			labels[e.ID] = true // igraph numbers its nodes, and keeps their names here.
		case name == "node":
			err = n.declare(e.ID, e.value(labels))
		case name == "edge":
			err = n.link(e.Source, e.Target, cmp.Or(e.value(weights), e.Weight, usualWeight))
		}
		if line, _ := decoder.InputPos(); err != nil {
			return &Error{Line: line, Err: err}
		}
	}
}
