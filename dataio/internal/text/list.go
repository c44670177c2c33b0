package text

import "bytes"

// IsList reports whether a cell is several numbers in brackets, as Python, NumPy, JSON and PostgreSQL write them.
func IsList(cell []byte) bool {
	items, ok := listItems(cell)
	if !ok {
		return false
	}
	first, rest := nextItem(items)
	second, _ := nextItem(rest)
	return len(second) > 0 && kindOf(first) == number
}

func listItems(cell []byte) (items []byte, ok bool) {
	n := len(cell)
	if n < 2 || (cell[0] != '[' || cell[n-1] != ']') && (cell[0] != '{' || cell[n-1] != '}') && (cell[0] != '(' || cell[n-1] != ')') {
		return nil, false
	}
	return cell[1 : n-1], true
}

func nextItem(items []byte) (item, rest []byte) {
	start := 0
	for start < len(items) && (items[start] <= ' ' || items[start] == ',') {
		start++
	}
	end := start
	for end < len(items) && items[end] > ' ' && items[end] != ',' {
		end++
	}
	return Unwrap(items[start:end]), items[end:]
}

// Unwrap returns the number in NumPy's spelling of one, such as np.float64(0.5), and any other text as it is.
func Unwrap(item []byte) []byte {
	if bytes.HasPrefix(item, []byte("np.")) && item[len(item)-1] == ')' {
		return item[bytes.IndexByte(item, '(')+1 : len(item)-1]
	}
	return item
}

// EachItem hands the items of a list to use, until that returns false. It reports whether the cell has a list's brackets.
func EachItem(cell []byte, use func(item []byte) bool) bool {
	items, ok := listItems(cell)
	for item, rest := nextItem(items); len(item) > 0 && use(item); {
		item, rest = nextItem(rest)
	}
	return ok
}
