// Package text splits delimited text into records, cells and numbers on all
// cores, and works out a table's layout from its first lines.
package text
