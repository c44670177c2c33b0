package dataio

// AppendCell appends text as one cell of a CSV file, in a form that stays text in a spreadsheet.
func AppendCell(dst []byte, text string) []byte { return appendText(dst, []byte(text)) }
