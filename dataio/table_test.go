package dataio

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
)

const cleanTable = "x,y\n1.5,2\n-3,4.25\n5,6\n"

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write([]byte(content)))
	w.Close()
	return out.String()
}

func xzipped(content string) string {
	var out bytes.Buffer
	w := must(xz.NewWriter(&out))
	must(w.Write([]byte(content)))
	w.Close()
	return out.String()
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, c := range map[string]struct{ content, columns, ids string }{
		"clean":                        {cleanTable, "x y", ""},
		"no header":                    {"1.5,2\n-3,4.25\n5,6", "", ""},
		"tabs":                         {"x\ty\n1.5\t2\n-3\t4.25\n5\t6\n", "x y", ""},
		"bars":                         {"x|y\n1.5|2\n-3|4.25\n5|6\n", "x y", ""},
		"aligned":                      {"   x     y\n 1.5     2\n  -3  4.25 \n   5\t 6\n", "x y", ""},
		"aligned by tabs":              {"x\t\ty\n1.5\t2\n-3\t\t4.25\n5\t6\n", "x y", ""},
		"decimal commas":               {"x;y\n1,5;2\n-3;4,25\n5;6\n", "x y", ""},
		"quoted commas":                {"x,y\n\"1,5\",2\n-3,\"4,25\"\n5,6\n", "x y", ""},
		"spaces and commas":            {"1,5 2,0\n-3,0 4,25\n5,0 6,0\n", "", ""},
		"byte-order mark":              {"\ufeff" + cleanTable, "x y", ""},
		"UTF-16":                       {must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanTable)), "x y", ""},
		"CRLF":                         {strings.ReplaceAll(cleanTable, "\n", "\r\n"), "x y", ""},
		"CR":                           {strings.ReplaceAll(cleanTable, "\n", "\r"), "x y", ""},
		"quotes and padding":           {"\"x\" , \"y\"\n \"1.5\", 2 \n\u22123 ,\"4.25\"\n+5,6e0\n", "x y", ""},
		"blank rows":                   {"\n,\nx,y\n1.5,2\n\n \n-3,4.25\n5,6\n\"\",\"\"\n , \n", "x y", ""},
		"empty rows among ids":         {"n,x,y\n,,\na,1.5,2\n,,\nb,-3,4.25\nc,5,6\n", "x y", "a b c"},
		"names with markers":           {"n,x,y\n# 1 fan,1.5,2\n# a note\n% done,-3,4.25\n// c,5,6\n", "x y", `"# 1 fan" "% done" // c`},
		"all names marked":             {"n,x,y\n# a,1.5,2\n# b,-3,4.25\n# c,5,6\n", "x y", `"# a" "# b" "# c"`},
		"a marked numeric id":          {"id,x,y\n1,1.5,2\n#2,-3,4.25\n3,5,6\n", "x y", `1 "#2" 3`},
		"word2vec":                     {"3 2\n7 1.5 2 \n\" -3 4.25 \n# 5 6 \n", "", `7 """" "#"`},
		"GloVe":                        {"the 1.5 2\n\" -3 4.25\n, 5 6\n", "", `the """" ","`},
		"lists":                        {"id,v\n4,\"[1.5, 2]\"\n5,\"[np.float32(-3.0), np.float32(4.25)]\"\n6,\"{5,6}\"\n", "", "4 5 6"},
		"NumPy's lists":                {"v\n[1.5 2. ]\n\"[-3.\n  4.25]\"\n[5. 6.]\n", "", ""},
		"lists between tabs":           {"a\t[1.5, 2]\nb\t[-3, 4.25]\nc\t[5, 6]\n", "", "a b c"},
		"a time series":                {"day,x,y\n2024-01-01,1.5,2\n2024-01-02,-3,4.25\n2024-01-05,5,6\n", "x y", "2024-01-01 2024-01-02 2024-01-05"},
		"ids further right":            {"x,y,order_id\n1.5,2,a\n-3,4.25,b\n5,6,c\n", "x y", "a b c"},
		"ARFF":                         {"% note\n@RELATION r\n@attribute x real\n@attribute 'y' numeric\n@attribute play{'a b',c}\n@data\n1.5, 2, 'a b' % one\n% note\n{0 -3, 1 4.25}\n5 6 c\n", "x y", ""},
		"zip":                          {zipped(zip.Deflate, "", map[string]string{"t.csv": cleanTable}), "x y", ""},
		"bzip2":                        {"\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xa3\x57\x97\xe0\x00\x00\x0a\x58\x80\x00\x10\x00\x07\x3f\x00\x00\x60\x20\x00\x22\x9e\x89\xa3\x6a\x7e\xa1\x03\x40\xd0\xa1\xfd\x34\x74\x21\x84\x13\xc9\x4b\x05\xdc\x91\x4e\x14\x24\x28\xd5\xe5\xf8\x00", "x y", ""},
		"xz":                           {xzipped(cleanTable), "x y", ""},
		"zstd after a skippable frame": {"\x50\x2a\x4d\x18\x01\x00\x00\x00x" + string(must(zstd.NewWriter(nil)).EncodeAll([]byte(cleanTable), nil)), "x y", ""},
		"comments":                     {"# made today, by hand\nx,y\n1.5,2\n#7,8\n-3,4.25\n% note\n5,6\n", "x y", ""},
		"header in a comment":          {"# x,y\n1.5,2\n-3,4.25\n5,6\n", "x y", ""},
		"title":                        {"Survey of 2020\n\n" + cleanTable, "x y", ""},
		"padded title":                 {"Survey,\n,\n" + cleanTable, "x y", ""},
		"title of two cells":           {"Survey, final\n\n" + cleanTable, "x y", ""},
		"Excel's sep line":             {"sep=;\nx;y\n1,5;2\n-3;4,25\n5;6\n", "x y", ""},
		"sep line, no header":          {"sep=,\r\n1.5,2\n-3,4.25\n5,6\n", "", ""},
		"two header rows":              {",Group\n" + cleanTable, "x y", ""},
		"a firm named Total":           {"firm,x,y\nA,1.5,2\nB,-3,4.25\nTotal,5,6\n", "x y", "A B Total"},
		"trailing separator":           {"x,y,\n1.5,2,\n-3,4.25,\n5,6,\n", "x y", ""},
		"only rows trail":              {"x,y\n1.5,2,\n-3,4.25,\n5,6,\n", "x y", ""},
		"empty first column":           {",x,y\n,1.5,2\n,-3,4.25\n,5,6\n", "x y", ""},
		"header of numbers":            {"0,1\n1.5,2.0\n-3.0,4.25\n5.0,6.0\n", "0 1", ""},
		"pandas index":                 {",x,y\n7,1.5,2\n3,-3,4.25\n9,5,6\n", "x y", "7 3 9"},
		"pandas, all numbers":          {",0,1\n0,1.5,2\n1,-3,4.25\n2,5,6\n", "0 1", "0 1 2"},
		"pandas, saved twice":          {",Unnamed: 0,x,y\n0,0,1.5,2\n1,1,-3,4.25\n2,2,5,6\n", "x y", "0 1 2"},
		"R's short header":             {"\"x\" \"y\"\n\"1\" 1.5 2\n\"2\" -3 4.25\n\"3\" 5 6\n", "x y", "1 2 3"},
		"names":                        {"who,x,y\nAnn Lee,1.5,2\n\"B, \"\"b\"\"\",-3,4.25\n5\" nail,5,6\n", "x y", `Ann Lee "B, ""b""" "5"" nail"`},
		"names and no header":          {"a,1.5,2\nb,-3,4.25\nc,5,6\n", "", "a b c"},
		"names like comments":          {"colour,x,y\n#ff0000,1.5,2\n#00ff00,-3,4.25\n#0000ff,5,6\n", "x y", `"#ff0000" "#00ff00" "#0000ff"`},
		"first name a comment":         {"#a,1.5,2\nb,-3,4.25\nc,5,6\n", "", `"#a" b c`},
		"formulas":                     {"id,x,y\n=1+1,1.5,2\n@a,-3,4.25\n-5,5,6\n", "x y", `"'=1+1" "'@a" -5`},
		"numeric id":                   {"ID,x,y\n10,1.5,2\n30,-3,4.25\n20,5,6\n", "x y", "10 30 20"},
		"camel-case id":                {"CustomerID,x,y\n10,1.5,2\n30,-3,4.25\n20,5,6\n", "x y", "10 30 20"},
		"index reset twice":            {"level_0,index,x,y\n0,7,1.5,2\n1,3,-3,4.25\n2,9,5,6\n", "x y", "0 1 2"},
		"years":                        {"name,2019,2020\na,1.5,2\nb,-3,4.25\nc,5,6\n", "2019 2020", "a b c"},
		"gzip":                         {gzipped(cleanTable), "x y", ""},
		"zstd":                         {string(must(zstd.NewWriter(nil)).EncodeAll([]byte(cleanTable), nil)), "x y", ""},
	} {
		t.Run(name, func(t *testing.T) {
			data := open(t, Options{Stdin: strings.NewReader(c.content)}, "-")
			if got := valuesOf(t, data.Source); !slices.Equal(got, []float64{1.5, 2, -3, 4.25, 5, 6}) {
				t.Errorf("values %v", got)
			}
			if got := strings.Join(data.Columns, " "); got != c.columns {
				t.Errorf("columns %q", got)
			}
			got, want := labelled(t, data), "cluster\n0\n1\n2\n"
			if c.ids != "" {
				got, want = idsIn(got), c.ids
			}
			if got != want {
				t.Errorf("output %q, want %q", got, want)
			}
		})
	}
}

func TestBadTablesNameThePlaceAndTheWayOut(t *testing.T) {
	var counted strings.Builder
	for i := range 30 {
		fmt.Fprintf(&counted, "%d,%d.5\n", i, i*i%7)
	}
	for content, words := range map[string][]string{
		"":                                  {"empty"},
		"n,x\na,1\nb,2\nTotal,3\n":          {"row 3", "total"},
		"a;b;0,5\nc;d;1,5\n":                {`column "2"`, "free text"},
		"a,1\nb,1,2\nc,3,4\nd,4,5\n":        {"row 1", "2 cells"},
		"x,y\n.5,1,2\n.7,3,4\n":             {"one name short"},
		"price,y\n$1.50,1\n$2.50,2\n":       {`column "price"`, "not a number"},
		"x,y\n":                             {"no rows"},
		"x,y\n1,2\n3\n4,5\n":                {"row 2 (line 3)", "1 cells"},
		"x,y\n1,2\n3,4,5\n4,5\n":            {"row 2 (line 3)", "3 cells"},
		"1,2\n3,4,5\n6,7,8\n9,1,1\n":        {"line 1", "2 cells"},
		"a,b,c,d\n1,2\n3,4\n":               {"line 1", "4 cells"},
		"x,y\n1,2\n3,NA\n":                  {"row 2", `column "y"`, "--missing"},
		"x,y\n1,\n3,4\n":                    {"row 1", `column "y"`, "--missing"},
		"x,y\n1,2\n#N/A,4\n5,6\n":           {"row 2", `column "x"`, "--missing"},
		"x,y\n1,2\n3,1e999\n":               {"row 2", "finite"},
		"x,k,m\n1,a,b\n3,a,c\n":             {`column "m"`, "free text", "--drop-columns m"},
		"x,y\n1,2\n,\n3,4\n":                {"row 2 (line 3)", "--missing drop"},
		"x y z\n1 2 3\n  \n4 5 6\n":         {"row 2 (line 3)", "--missing drop"},
		"x,y\n,\n1,2\n3,4\n":                {"row 1 (line 2)", "--missing drop"},
		"x,y\n1,2\n3,4\n5,some\n":           {"row 3", `"some"`, "--category-columns"},
		"x,y\n1,no\n2,no\n3,no\n4,5\n5,6\n": {"row 1", `"no"`},
		"x,y\n" + strings.Repeat("1,no\n", 30_000) + "4,5\n5,6\n":     {`column "y"`, `"no"`},
		"x,d\n1,2024-01-01\n2,2024-01-02\n3,soon\n":                   {"row 3", `"soon"`, "not a date"},
		"x,d\n1,01/02/2024\n2,03/02/2024\n":                           {"row 1", "--date-order"},
		"x,k\n1,EU\n2,NA\n3,EU\n":                                     {"row 2", "missing", "--category-columns"},
		"k,m\n" + strings.Repeat("a,b\nc,d\n", 60) + "k,m\n":          {"row 121", "repeats the header"},
		"x,v\n1.5,\"[1,2]\"\n2.5,\"[3,4]\"\n":                         {`column "v"`, "--drop-columns x"},
		"v\n[1 2]\n[1 2 3]\n":                                         {"row 2", "2 values"},
		"v\n[1 2 ... 3]\n[1 2 ... 3]\n":                               {"row 1", "shortened"},
		"3 2\na 1.5 2\nb 3 4\n":                                       {"states 3 words"},
		"n,x\ncaf\xe9,1\nb,2\n":                                       {"line 2", "UTF-8"},
		"n,x\n" + strings.Repeat("a,1\n", 50_000) + "caf\xe9,1\n":     {"line 50002", "UTF-8"},
		"{\"x\": 1}\n":                                                {"JSON"},
		"\x89HDF\r\n":                                                 {"HDF5"},
		"graph [\n]\n":                                                {"--graph"},
		"x,y\ncm,kg\n1,2\n3,4\n":                                      {"row 1", `"cm"`},
		"1,x,3\n4,5,6\n7,8,9\n":                                       {"line 1", "--header"},
		"400,410,420\n.1,.2,.3\n":                                     {"line 1", "--header"},
		"x\ty\n1,234\t5\n2,500\t6\n":                                  {"ambiguous", "--decimal"},
		"x;y\n1.234;5\n2.500;6\n":                                     {"ambiguous", "--decimal"},
		"x;y\n1,5;5\n2,5;6\n3.5;7\n":                                  {"row 3", "--decimal"},
		"x\n1,5\n7,25\n":                                              {"one name short", "--delimiter"},
		"id,x\n\"a,1\nb,2\nc,3\n":                                     {"quote"},
		"x\ty\n870\t5\n1.236\t6\n":                                    {"ambiguous", "--decimal"},
		cleanTable + cleanTable:                                       {"row 4", "repeats the header"},
		"0,1\n" + strings.Repeat("1.5,2.5\n", 200) + "0.0,1.0\n0,1\n": {"row 202", "repeats the header"},
		"code,x\n" + strings.Repeat("7,1\n", 200) + "A7,2\n":          {"row 201", "--id-column 1"},
		"x\x00,\x00y\x00":                                             {"UTF-8"},
		counted.String():                                              {"counts the rows", "--id-column"},
		gzipped(counted.String())[:60]:                                {"truncated"},
		strings.Repeat("1,", 1<<20) + "1":                             {"limit"},
	} {
		_, err := Open(t.Context(), []string{save(t, "bad.csv", content)}, Options{})
		wantError(t, err, append(words, "bad.csv")...)
	}
}

func TestDoubtfulFeaturesGetAWarning(t *testing.T) {
	for content, want := range map[string]string{
		"x,user_id\n1.5,261836\n2.5,214940\n":     "--id-column user_id",
		"k\nfree\nFree\nfree\n":                   `"Free" and "free"`,
		"x,FLUID,t\n1.5,7,1.1e18\n2.5,8,1.2e18\n": "",
	} {
		got := strings.Join(open(t, Options{Stdin: strings.NewReader(content)}, "-").Warnings, "")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q gives the warnings %q, want %q", content, got, want)
		}
	}
}
