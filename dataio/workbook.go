package dataio

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/thedatashed/xlsxreader"
)

// The size of a sheet in Excel.
const sheetRows, sheetColumns = 1 << 20, 1 << 14

const maxSharedStrings = 1 << 26

func damagedWorkbook(err error) error {
	return fmt.Errorf("the Excel workbook is damaged (%w); copy or save it again", err)
}

// readWorkbook reads one sheet as the CSV file that it would be saved as.
func (l *loader) readWorkbook(in *input, zipped *zip.Reader) error {
	for _, member := range zipped.File {
		if err := l.checkPart(member); err != nil {
			return cmp.Or(l.pool.Err(), damagedWorkbook(err))
		}
	}
	book, err := xlsxreader.NewReaderZip(zipped)
	if err != nil {
		return damagedWorkbook(err)
	}
	sheets, err := l.chooseSheets(book.Sheets)
	if err != nil {
		return err
	}
	l.sawWorkbook, l.sawText, l.sawLayout = true, true, true
	for _, sheet := range sheets {
		reader := in.transcribe(func(write func([]string) error) error { return writeSheet(book.ReadRows(sheet), write) })
		if head, err := reader.Head(); len(head) == 0 && err == nil {
			continue
		} else if err != nil {
			return err
		}
		if len(sheets) > 1 {
			l.Notes = append(l.Notes, fmt.Sprintf("of the sheets %s, %s is read (--sheet names another)", list(sheets), quote(sheet)))
		}
		if err := reader.SkipLines(l.options.SkipLines); err != nil {
			return err
		}
		return l.readLaidOut(reader, l.options.transcribed(nil), l.options.Format == "edges")
	}
	return ErrEmpty
}

// checkPart reads a part of a workbook through. The library would take a damaged sheet for a shorter one,
// take memory for as many shared strings as their list claims, and panic, out of our reach, on a negative one.
func (l *loader) checkPart(member *zip.File) error {
	content, err := member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	stream := &meter{loader: l, source: content}
	if err := checkCells(xml.NewDecoder(stream), strings.HasSuffix(strings.ToLower(member.Name), "sharedstrings.xml")); err != nil {
		return fmt.Errorf("%s: %w", member.Name, err)
	}
	_, err = io.Copy(io.Discard, stream)
	return err
}

// checkCells checks a sheet, or the head of the shared strings. Other parts need not even be XML.
func checkCells(decoder *xml.Decoder, isStrings bool) error {
	var isSheet, isShared bool
	var cell, opened string
	for {
		token, err := decoder.Token()
		if err == io.EOF || err != nil && !isSheet {
			return nil
		} else if err != nil {
			return err
		}
		if text, ok := token.(xml.CharData); ok && isShared && opened == "v" && bytes.HasPrefix(text, []byte("-")) {
			return fmt.Errorf("cell %s refers to text number %s", quote(cell), quote(string(text)))
		}
		element, _ := token.(xml.StartElement)
		opened = element.Name.Local
		if isSheet = isSheet || opened == "worksheet"; opened == "c" {
			cell, isShared = "", false
		}
		for _, attribute := range element.Attr {
			switch name := attribute.Name.Local; {
			case opened == "c" && name == "r":
				cell = attribute.Value
			case opened == "c" && name == "t":
				isShared = attribute.Value == "s"
			case isStrings && name == "count":
				if count, _ := strconv.Atoi(attribute.Value); uint(count) > maxSharedStrings {
					return fmt.Errorf("it claims %d cells of text, and the limit is %d", count, maxSharedStrings)
				}
			}
		}
		if isStrings && opened != "" {
			return nil
		}
	}
}

// chooseSheets returns the sheet that the options name, or else all.
func (l *loader) chooseSheets(sheets []string) ([]string, error) {
	name := l.options.Sheet
	if name == "" {
		return sheets, nil
	}
	at := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, name) })
	if n, err := strconv.Atoi(name); at < 0 && err == nil && n <= len(sheets) {
		at = n - 1
	}
	if at < 0 {
		return nil, optionErrorf("--sheet %s: there is no such sheet among %s", quote(name), list(sheets))
	}
	return sheets[at : at+1], nil
}

// writeSheet writes a line for each row, also for the empty ones that a workbook leaves out.
func writeSheet(rows <-chan xlsxreader.Row, write func([]string) error) error {
	defer func() {
		go func() {
			for range rows { // The library's goroutine ends only so.
			}
		}()
	}()
	var cells []string
	written := 0
	for row := range rows {
		if row.Error != nil || row.Index > sheetRows {
			return damagedWorkbook(errors.Join(fmt.Errorf("row %d", row.Index), row.Error))
		}
		for clear(cells); written+1 < row.Index; written++ {
			if err := write(cells); err != nil {
				return err
			}
		}
		for j, cell := range row.Cells {
			if cell.Column != "" {
				j = cell.ColumnIndex()
			}
			if j < 0 || j >= sheetColumns {
				return damagedWorkbook(fmt.Errorf("column %s", quote(cell.Column)))
			}
			cells = append(cells, make([]string, max(0, j+1-len(cells)))...)
			if cells[j] = cell.Value; cell.Type == xlsxreader.TypeBoolean {
				cells[j] = strconv.FormatBool(cell.Value == "1")
			}
		}
		if err := write(cells); err != nil {
			return err
		}
		written++
	}
	return nil
}
