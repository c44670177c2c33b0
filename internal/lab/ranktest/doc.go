// Package ranktest has the rank tests that Demšar (2006) recommends for
// comparing methods over data sets. Their values equal SciPy's, ties included.
package ranktest
