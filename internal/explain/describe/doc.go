// Package describe says what each cluster is: its typical rows, and the columns that tell it from the rest.
//
// It reads a bounded sample of each cluster. Numbers, levels of categories and
// words are ranked by one measure, the difference of two means in standard
// deviations (Cohen's d), where a level or a word counts as 1 or 0.
package describe
