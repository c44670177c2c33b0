// Package ascfast is anchor-based spectral clustering (Zhang, Zhong and Dong, 2018).
//
// [Fit] needs only the rows, and k or [AutoK]. It learns a few thousand anchors and the
// graph between them from a bounded sample, cuts that graph along its valleys or by its
// eigenvectors, and labels every row in one streaming pass. The [Model] that it
// returns labels and embeds new rows in the same way. [FitGraph] clusters the
// nodes of a graph. [Result.Describe] says what the clusters are, and the
// package explore draws them.
//
// One seed gives the same labels at any thread count. The package keeps no
// global state, prints nothing, and reports bad input as a [DataError] or an
// [OptionError]. The build tag openblas links OpenBLAS; without it no system
// library is needed.
package ascfast
