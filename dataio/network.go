package dataio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/text"
)

// networkReaders read the formats that declare their nodes.
var networkReaders = map[string]func(*network, *text.Reader) error{
	"gml": (*network).readGML, "graphml": (*network).readXML, "pajek": (*network).readPajek, "metis": (*network).readMETIS,
	"adjlist": (*network).readAdjacency,
}

// network is a graph whose file declares its nodes. They keep their order, and need no edge.
type network struct {
	*loader
	// key names the attribute that is the weight, and weighted says that some edge had it.
	key      string
	weighted bool
	// ids name the nodes in the file, and labels for people.
	ids, labels []string
	// count is the number of nodes of a format that only numbers them.
	count  int
	places map[string]int32
	links  entries[float64]
}

func (l *loader) readNetwork(reader *text.Reader, read func(*network, *text.Reader) error) error {
	if l.inputRows > 0 {
		return errOneGraph
	}
	n := &network{loader: l, key: cmp.Or(l.options.WeightColumn, "weight"), places: map[string]int32{}}
	switch err := read(n, reader); {
	case err != nil:
		return err
	case len(n.ids)+n.count == 0:
		return ErrEmpty
	case !n.weighted && (l.options.WeightColumn != "" || l.distances):
		return optionErrorf("no edge has the attribute %s; name the one with the weights with --weight-column", quote(n.key))
	}
	l.inputRows, l.options.WeightColumn = len(n.ids)+n.count, ""
	if len(n.labels) == l.inputRows && text.Distinct(n.labels) && !slices.Contains(n.labels, "") {
		n.ids = n.labels
	}
	if err := l.setIDs(n.ids); err != nil {
		return err
	}
	if n.ids == nil {
		l.ids.addCounting(1, n.count)
	}
	var pieces entryPieces[float64]
	pieces.add(&n.links)
	return l.setGraph(&pieces)
}

// node returns a node's place, and adds the node if it is new.
func (n *network) node(id string) int32 {
	place, known := n.places[id]
	if !known {
		place, n.ids, n.labels = int32(len(n.ids)), append(n.ids, id), append(n.labels, "")
		n.places[id] = place
	}
	return place
}

// declare adds a node.
func (n *network) declare(id, label string) error {
	if id == "" {
		return errors.New("a node has no id; mend it")
	}
	place := n.node(id)
	n.labels[place] = label
	return nil
}

// link adds an edge. An empty weight is 1.
func (n *network) link(from, to, weight string) error {
	if from == "" || to == "" {
		return errors.New("an edge lacks its source or its target; mend it")
	}
	return n.linkPlaces(n.node(from), n.node(to), weight)
}

func (n *network) linkPlaces(from, to int32, weight string) error {
	value, ok := text.ParseNumber(text.Unwrap([]byte(cmp.Or(weight, "1"))), 0)
	if !ok || value < 0 {
		return fmt.Errorf("the weight %s is not a finite number of 0 or more; mend it", quote(weight))
	}
	n.weighted = n.weighted || weight != ""
	n.links.add(from, to, value)
	return nil
}

// number adds the nodes 1 to count.
func (n *network) number(count string) error {
	size, ok := text.ParseWhole([]byte(count))
	if !ok || size < 0 || size > spareRows {
		return fmt.Errorf("%s is no number of nodes up to the limit of %d; mend it, or give the graph as a list of edges", quote(count), spareRows)
	}
	n.count = int(size)
	return nil
}

// numbered returns the place of a node that is given by its number from 1.
func (n *network) numbered(word string) (int32, error) {
	number, ok := text.ParseWhole([]byte(word))
	if !ok || number < 1 || number > int64(n.count) {
		return 0, fmt.Errorf("the node %s is not from 1 to %d; mend it, or the number of nodes", quote(word), n.count)
	}
	return int32(number - 1), nil
}

// readAdjacency reads NetworkX's lines of a node and its neighbours.
func (n *network) readAdjacency(reader *text.Reader) error {
	return reader.EachLine(func(line []byte) error {
		nodes := strings.Fields(string(line))
		if len(nodes) == 0 || line[0] == '#' {
			return nil
		}
		from := n.node(nodes[0])
		for _, to := range nodes[1:] {
			n.links.add(from, n.node(to), 1)
		}
		return nil
	})
}
