// Package cut is the one cutter. It turns a [Problem], which rows, sparse rows
// and graphs all become, into a tree of clusters, and reads a level from it.
//
// Every split has one measure of evidence: the rows on its smaller side, times
// how much clearer it is than a cut through a cloud without structure. Clusters
// grow from single nodes for as long as no evidence parts them, which gives the
// tree's leaves. Without k, the splits that stand out are the answer. Given k,
// the best k - 1 are, where that many are plain valleys. Otherwise the tree only
// says which small groups must not take an eigenvector, and k-means on the
// eigenvectors places the borders.
package cut
