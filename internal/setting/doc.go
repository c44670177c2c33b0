// Package setting reads the values of options from text, and knows their ranges.
package setting
