package dataio

import (
	"archive/zip"
	"strings"
	"testing"
)

func workbook(sheet string) string {
	return zipped(zip.Store, "", map[string]string{
		"xl/workbook.xml": `<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets>` +
			`<sheet name="Cover" r:id="1"/><sheet name="Data" r:id="2"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Target="1.xml"/><Relationship Id="2" Target="2.xml"/></Relationships>`,
		"xl/styles.xml":              `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml":       `<sst count="3" uniqueCount="3"><si><t>x</t></si><si><t>day</t></si><si><t>flag</t></si></sst>`,
		"xl/1.xml":                   `<worksheet/>`,
		"xl/2.xml":                   `<worksheet><sheetData>` + sheet + `</sheetData></worksheet>`,
	})
}

const sheetWithAGap = `<row r="2"><c r="A2" t="s"><v>0</v></c><c r="B2" t="s"><v>1</v></c><c r="C2" t="s"><v>2</v></c></row>` +
	`<row r="3"><c r="A3"><v>1.5</v></c><c r="B3" s="1"><v>25570</v></c><c r="C3" t="b"><v>1</v></c></row>` +
	`<row r="5"><c r="A5"><v>2.5</v></c><c r="B5" s="1"><v>25569.5</v></c><c r="C5" t="b"><v>0</v></c></row>`

func TestWorkbook(t *testing.T) {
	content := workbook(sheetWithAGap)
	path := save(t, "t.xlsx", content)
	data := open(t, Options{Missing: "drop"}, path)
	if got := tableOf(t, data) + labelled(t, data); got != "[x day flag] [{[] false} {[] true} {[False True] false}] [1.5 86400 1 2.5 43200 0]cluster\n0\n-1\n1\n" {
		t.Error(got)
	}
	for sheet, want := range map[string]string{"data": "line 4", "1": "empty", "Other": `"Cover", "Data"`} {
		_, err := Open(t.Context(), []string{path}, Options{Sheet: sheet})
		wantError(t, err, want)
	}
	_, err := Open(t.Context(), []string{save(t, "t.xlsx", strings.Replace(content, `<row r="5">`, `<<ow r="5">`, 1))}, Options{})
	wantError(t, err, "damaged")
	_, err = Open(t.Context(), []string{save(t, "t.xlsx", zipped(zip.Store, ".xml", map[string]string{"xl/workbook": "", "xl/sharedStrings": `<sst count="99999999999"/>`}))}, Options{})
	wantError(t, err, "limit")
}

func TestMalformedSheetsAreRefused(t *testing.T) {
	for sheet, want := range map[string]string{
		strings.Replace(sheetWithAGap, "<v>2</v>", "<v>-1</v>", 1):          `"C2"`,
		strings.Replace(sheetWithAGap, "<v>2</v>", "<v>3</v>", 1):           "row 2",
		strings.Replace(sheetWithAGap, `<row r="5">`, `</c><row r="5">`, 1): "xl/2.xml",
	} {
		_, err := Open(t.Context(), []string{save(t, "t.xlsx", workbook(sheet))}, Options{Missing: "drop"})
		wantError(t, err, "damaged", want)
	}
}
