package dataio

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ascfast/ascfast/rows"
	"github.com/ascfast/ascfast/sparse"
)

func dense[T sparse.Float](t *testing.T, a *sparse.CSR[T]) []float64 {
	t.Helper()
	check(t, a.Validate())
	values := make([]float64, a.Rows*a.Columns)
	for i := range a.Rows {
		columns, entries := a.Row(i)
		for at, j := range columns {
			values[i*a.Columns+int(j)] = float64(entries[at])
		}
	}
	return values
}

func npz(method uint16, members map[string]string) string { return zipped(method, ".npy", members) }

func zipped(method uint16, extension string, members map[string]string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range members {
		must(must(w.CreateHeader(&zip.FileHeader{Name: name + extension, Method: method})).Write([]byte(content)))
	}
	w.Close()
	return out.String()
}

func sciPy(method uint16, format string, members map[string]string) string {
	all := map[string]string{"format": npy("|S3", false, "", []byte(format)), "shape": npy("<i8", false, "2,", []int64{3, 3})}
	maps.Copy(all, members)
	return npz(method, all)
}

func vector[T any](descr string, values ...T) string {
	return npy(descr, false, fmt.Sprint(len(values), ","), values)
}

// Every file here has the edges 0→1 of 2, 1→2 of 0.5 and 2→1 of 3.
func graphFiles() map[string][2]string {
	csr := map[string]string{"data": vector("<f8", 2, 0.5, 3), "indices": vector[int32]("<i4", 1, 2, 1), "indptr": vector[int32]("<i4", 0, 1, 2, 3)}
	return map[string][2]string{
		"snap.txt":      {"# Nodes: 3\n# FromNodeId\tToNodeId\n30\t20\t3\n10\t20\t1\n20\t30\t0.5\n10\t20\t1\n", "10 20 30"},
		"far.edges":     {"5 2000000000 2\n2000000000 90000000000 .5\n90000000000 2000000000 3\n", "5 2000000000 90000000000"},
		"mcl.abc.gz":    {gzipped("c\tb\t3\na\tb\t2\nb\tc\t0.5\n"), "a b c"},
		"mixed.edges":   {"7 b 2\nb 007 0.5\n007 b 3\n", "7 b 007"},
		"gephi.csv":     {"Target,Source,Type,Weight\nb b,a,Directed,2\nc c,b b,Directed,0.5\nb b,c c,Directed,3\n", "a b b c c"},
		"european.csv":  {"u;v;w\r\n0;1;2\r\n1;2;0,5\r\n2;1;1\r\n2;1;2\r\n", "0 1 2"},
		"pandas.csv":    {",source,target,weight\n0,0,1,2\n1,1,2,0.5\n2,2,1,3\n", "0 1 2"},
		"savetxt.edges": {"0.00e+00 1.00e+00 2\n1.00e+00 2.00e+00 0.5\n2.00e+00 1.00e+00 3\n", "0 1 2"},
		"networkx.txt":  {"0 1 {'weight': 2}\n1 2 {'weight': 0.5}\n2 1 {'weight': 3}\n", "0 1 2"},
		"numpy.txt":     {"0 1 {'kind': 'a, b', 'weight': np.float64(2.0)}\n1 2 {'weight': 0.5}\n2 1 {}\n2 1 {'weight': 2}\n", "0 1 2"},
		"header.txt":    {"gene1\tgene2\tweight\na\tb\t2\nb\tc\t.5\nc\tb\t3\n", "a b c"},
		"konect.txt":    {"% asym weighted\n1 2 1 1500000000\n1 2 1 1500000900\n2 3 .5 1400000000\n3 2 1 1500000000\n3 2 2 1600000000\n", "1 2 3"},
		"g.gml": {"Creator \"x\"\ngraph\n[\n comment \"two\nlines ]\"\n node [ id 5 label \"a&amp;\" graphics [ id 9 ] ]\n node [ id 1 label \"b\" ] node [ id 2 label \"c\" ]\n" +
			" edge [ source 5 target 1 value 2 ]\n edge [ source 1 target 2 weight .5 ] edge [ source 2 target 1 weight 3 ]\n]\n", "a& b c"},
		"g.graphml": {`<?xml version="1.0"?><graphml><key id="w" for="edge" attr.name="weight"><default>2</default></key><graph><node id="z"/><node id="b"/><node id="c"/>` +
			`<edge source="z" target="b"/><edge source="b" target="c"><data key="w">.5</data></edge><edge source="c" target="b"><data key="w">3</data></edge></graph></graphml>`, "z b c"},
		"g.net":        {"*Vertices 3\n1 \"a a\" 0.1\n2 b\n3 c\n*Arcs\n1 2 2\n3 2 2.5 c Blue\n*Edges\n2 3 .5\n", "a a b c"},
		"matrix.net":   {"*Vertices 3\n*Matrix\n0 2 0\n0 0 .5\n0 3 0\n", "1 2 3"},
		"named.csv":    {",a,b,c\na,0,2,0\nb,0,0,0.5\nc,0,3,0\n", "a b c"},
		"matrix.csv":   {"a,b,c\n0.0,2.0,0.0\n0.0,0.0,0.5\n0.0,3.0,0.0\n", "a b c"},
		"square.npy":   {npy("<f4", false, "3,3", []float32{0, 2, 0, 0, 0, 0.5, 0, 3, 0}), "0 1 2"},
		"dense.npz":    {npz(zip.Deflate, map[string]string{"w": npy("<f4", false, "3,3", []float32{0, 2, 0, 0, 0, 0.5, 0, 3, 0})}), "0 1 2"},
		"general.mtx":  {"%%MatrixMarket matrix coordinate real general\n% note\n3 3 3\n3 2 3\n1 2 2\n2 3 5e-1\n", "1 2 3"},
		"array.mtx":    {"%%MatrixMarket matrix array real general\n3 3\n0\n0\n0\n2\n0\n3\n0\n.5\n0\n", "0 1 2"},
		"csr.npz":      {sciPy(zip.Store, "csr", csr), "0 1 2"},
		"deflated.npz": {sciPy(zip.Deflate, "csr", csr), "0 1 2"},
		"repeats.npz": {sciPy(zip.Store, "csr", map[string]string{"data": vector[float32]("<f4", 1, 1, 0.5, 3),
			"indices": vector[int64]("<i8", 1, 1, 2, 1), "indptr": vector[int64]("<i8", 0, 2, 3, 4)}), "0 1 2"},
		"csc.npz": {sciPy(zip.Store, "csc", map[string]string{"data": vector("<f8", 3, 2, 0.5),
			"indices": vector[int32]("<i4", 2, 0, 1), "indptr": vector[int32]("<i4", 0, 0, 2, 3)}), "0 1 2"},
		"coo.npz": {sciPy(zip.Store, "coo", map[string]string{"data": vector("<f8", 3, 2, 0.5),
			"row": vector[int32]("<i4", 2, 0, 1), "col": vector[int32]("<i4", 1, 1, 2)}), "0 1 2"},
	}
}

func TestGraphFormatsAgree(t *testing.T) {
	want := []float64{0, 2, 0, 0, 0, 0.5, 0, 3, 0}
	for name, file := range graphFiles() {
		t.Run(name, func(t *testing.T) {
			path := save(t, name, file[0])
			var options Options
			if name == "matrix.csv" {
				options.Format = "matrix" // Three columns might as well be edges.
			}
			data, err := OpenGraph(t.Context(), []string{path}, options)
			check(t, err)
			defer data.Close()
			var got []float64
			if data.Graph != nil {
				got = dense(t, data.Graph)
			} else {
				got = valuesOf(t, data.Source)
			}
			if ids := idsIn(labelled(t, data)); !slices.Equal(got, want) || ids != file[1] {
				t.Errorf("weights %v, ids %q", got, ids)
			}
			if data.Graph != nil && (strings.HasSuffix(name, "mtx") || strings.HasSuffix(name, "npz")) {
				if got := dense(t, open(t, Options{}, path, path).Sparse); !slices.Equal(got, slices.Repeat(want, 2)) {
					t.Errorf("features %v", got)
				}
			}
		})
	}
}

func TestSymmetricMarketIsMirrored(t *testing.T) {
	pattern := open(t, Options{}, save(t, "a.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n"))
	skew := open(t, Options{}, save(t, "a.mtx", "%%MatrixMarket matrix array real skew-symmetric\n2 2\n4\n"))
	lower := open(t, Options{}, save(t, "a.mtx", "%%MatrixMarket matrix array integer symmetric\n2 2\n1\n2\n3\n"))
	if got := slices.Concat(dense(t, pattern.Sparse), valuesOf(t, skew.Source), valuesOf(t, lower.Source)); !slices.Equal(got, []float64{1, 1, 1, 0, 0, -4, 4, 0, 1, 2, 2, 3}) {
		t.Error(got)
	}
}

func TestBadGraphs(t *testing.T) {
	const banner = "%%MatrixMarket matrix coordinate real general\n"
	one := func(indices, indptr string) string {
		return sciPy(zip.Store, "csr", map[string]string{"data": vector("<f8", 1.0), "indices": indices, "indptr": indptr})
	}
	for content, words := range map[string][]string{
		"a b 1\nb c -2\n":                                              {"line 2", "negative"},
		"a b 1\nb c nan\n":                                             {"line 2", "finite"},
		"1 2\n2 3\n3\n4 5\n":                                           {"line 3", "1 cells"},
		"0 1 1\n1 0 1\n1 1 0\n":                                        {"ambiguous", "--format"},
		"a b 1 2\nb c 3 4\n":                                           {"--weight-column"},
		"left,right\na,b\nb,c\n":                                       {"ambiguous", "--header"},
		",a,b\nb,0,1\na,1,0\n":                                         {"row 1", "same order"},
		"a b evalue\np q 0.5\nq r 2\n":                                 {`"evalue"`, "--distances", "--weight-column evalue"},
		"p q 1e-50\nq r 2.5e-31\n":                                     {"E-values", "--weight-column 3"},
		"a,b,distance\np,q,1\nq,r,2\n":                                 {"distances", "--distances"},
		"graph [ node [ id 1 ]\n":                                      {"GML", "truncated"},
		"<graphml><graph><node id='a'/>\n":                             {"GraphML", "truncated"},
		"*Vertices 2\n*Edges\n1 3\n":                                   {"line 3", "1 to 2"},
		"*Vertices 99999999999\n":                                      {"limit"},
		"5 9\n2\n1 3\n2 4 5\n1 2 3 5\n3\n":                             {"METIS", "9 edges"},
		",a,b\na,0,\nb,1,0\n":                                          {"missing", "both sides"},
		"digraph g {\n}\n":                                             {"DOT", "GraphML"},
		banner + "2 2 2\n1 1 1\n":                                      {"truncated"},
		banner + "2 2 1\n1 3 1\n":                                      {"line 3", "1 to 2"},
		banner + "2000000000 9 1\n1 1 1\n":                             {"limit"},
		banner + "9 9 999999999999999\n1 1 1\n":                        {"truncated"},
		one(vector[int32]("<i4", 3), vector[int32]("<i4", 0, 1, 1, 1)): {"outside"},
		one(vector[int64]("<i8", 1<<32), vector[int32]("<i4", 0, 1, 1, 1)): {"too large"},
		one(vector[int32]("<i4", 0), vector[int32]("<i4", 0, 5, 1, 1)):     {"do not agree"},
		graphFiles()["csr.npz"][0][:300]:                                   {"truncated"},
	} {
		_, err := OpenGraph(t.Context(), []string{save(t, "bad", content)}, Options{})
		wantError(t, err, words...)
	}
}

func TestLocateNamesTheNodes(t *testing.T) {
	data := must(OpenGraph(t.Context(), []string{save(t, "g.abc", "a b 1\nb c 1\n")}, Options{}))
	wantError(t, data.Locate(&rows.Error{Row: 1, Column: 2, Err: rows.ErrNotFinite}), `node "b" to node "c"`)
}

func TestLIBSVM(t *testing.T) {
	path := save(t, "docs.txt", "# made by hand\n+1 qid:3 3:2 1:0.5 # note\r\n-1\n\n1 0:1\t2:1 2:1 3:4\n")
	data := open(t, Options{}, path)
	classes := make([]int32, 3)
	check(t, data.Classes(0, classes))
	if got := dense(t, data.Sparse); !slices.Equal(got, []float64{0, 0.5, 0, 2, 0, 0, 0, 0, 1, 0, 2, 4}) || !slices.Equal(classes, []int32{0, 1, 0}) {
		t.Errorf("values %v, classes %v", got, classes)
	}
	for _, width := range []int{2, 9} {
		if got := open(t, Options{Width: width}, path).Sparse; got.Columns != width || got.Validate() != nil {
			t.Errorf("%d columns for a model of %d", got.Columns, width)
		}
	}
	for _, bad := range []string{"1:", ":1", "1:x", "1:1x", "1", "1:1e39", "-1:1", "999999999999:1"} {
		_, err := Open(t.Context(), []string{save(t, "bad.svm", "0 1:1\n1 "+bad+"\n")}, Options{})
		wantError(t, err, "line 2", bad)
	}
}
