package dataio

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ascfast/ascfast/dataio/internal/array"
)

// signatures are the first bytes of the formats that have any. Every zip archive goes by "npz".
var signatures = [...]struct{ lead, format string }{
	{array.Magic, "npy"}, {"PAR1\x15", "parquet"}, {"ARROW1\x00", "arrow"}, {"PK\x03\x04", "npz"}, {"%%MatrixMarket", "mtx"},
}

// foreign are the first bytes of formats that are not read.
var foreign = [...]struct{ lead, name, wayOut string }{
	{"\xd0\xcf\x11\xe0", "an old (.xls) or encrypted Excel workbook", "save it as .xlsx without a password"},
	{"\x89HDF", "HDF5, as .h5 and .h5ad are", "save its matrix with numpy.save or scipy.sparse.save_npz"},
	{"FEA1", "in Feather's first version", "save it with version=2"},
	{"\x80\x04\x95", "a Python pickle", "save the data with to_parquet or numpy.save"},
	{"\x80\x05\x95", "a Python pickle", "save the data with to_parquet or numpy.save"},
	{"Obj\x01", "Avro", "save it as Parquet"},
	{"SQLite format 3\x00", "an SQLite database", "export the table as CSV"},
	{"MATLAB 5.0", "MATLAB's", "save the matrix as CSV"},
	{"X\n\x00\x00\x00", "R's", "save the table with write.csv"},
	{"RDX3\n", "R's", "save the table with write.csv"},
}

func notRead(name, wayOut string) error {
	return fmt.Errorf("the file is %s, which is not read; %s", name, wayOut)
}

// formatOf goes by a file's first bytes, and by its name where a format has no signature.
func formatOf(path string, lead []byte) (string, error) {
	for _, s := range signatures {
		if bytes.HasPrefix(lead, []byte(s.lead)) {
			return s.format, nil
		}
	}
	switch extension, _ := extensions(path); extension {
	case ".npy", ".parquet", ".arrow", ".fvecs", ".bvecs", ".npz", ".mtx", ".libsvm", ".edges", ".metis", ".adjlist":
		return extension[1:], nil
	case ".svm", ".svmlight":
		return "libsvm", nil
	case ".abc", ".edgelist", ".el", ".ncol":
		return "edges", nil
	case ".dot", ".gv", ".lgl", ".dl":
		return "", notRead("a graph in DOT, LGL or DL", "save it as GraphML or as a list of edges")
	case ".tar", ".tgz", ".7z":
		return "", notRead("an archive", "unpack it, and give its folder")
	case ".orc":
		return "", notRead("ORC", "save it as Parquet")
	}
	for _, f := range foreign {
		if bytes.HasPrefix(lead, []byte(f.lead)) {
			return "", notRead(f.name, f.wayOut)
		}
	}
	if bytes.HasPrefix(lead, []byte("\xff\xff\xff\xff")) {
		return "arrow", nil // Its stream begins so, and no text does.
	}
	return "text", nil
}

// formatOfText tells the formats that announce themselves in their first words from a plain table.
func formatOfText(head []byte, path string, graph bool) (string, error) {
	var start []byte
	for line := range bytes.Lines(head) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '%' && line[0] != '#' {
			if start = append(append(start, line[:min(len(line), 200)]...), ' '); len(start) > 200 {
				break
			}
		}
	}
	words := append(strings.Fields(strings.ToLower(string(start))), "", "", "")
	at := slices.Index(words, "graph")
	switch first := words[0]; {
	case first == "@relation":
		return "arff", nil
	case first == "*vertices" || first == "*network":
		return "pajek", nil
	case first == "graph[" || at >= 0 && strings.HasPrefix(words[at+1], "[") && (at == 0 || first == "creator" || first == "version"):
		return "gml", nil
	case first == "<?xml" || strings.HasPrefix(first, "<graphml") || strings.HasPrefix(first, "<gexf"):
		return "graphml", nil
	case (first == "graph" || first == "digraph" || first == "strict") && slices.Contains(words[:4], "{"):
		return "", notRead("in Graphviz's DOT", "save it as GraphML or as a list of edges")
	case strings.HasPrefix(strings.TrimLeft(strings.Join(words[:3], ""), "["), `{"`):
		return "", notRead("JSON", "save a table as CSV or Parquet, and a graph as GraphML")
	case graph && isMETIS(head, path):
		return "metis", nil
	case !graph && isLIBSVM(head):
		return "libsvm", nil
	}
	return "text", nil
}

// extensions returns the endings of a name that give its format and its compression.
func extensions(path string) (format, compression string) {
	name := strings.ToLower(filepath.Base(path))
	if format = filepath.Ext(name); slices.Contains([]string{".gz", ".zst", ".bz2", ".xz"}, format) {
		return filepath.Ext(strings.TrimSuffix(name, format)), format
	}
	return format, ""
}
