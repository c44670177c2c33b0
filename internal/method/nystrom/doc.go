// Package nystrom is the Nyström extension of Fowlkes, Belongie, Chung and
// Malik (2004). With C the Gaussian affinities from rows to a few landmarks,
// and A those among the landmarks, it takes C·A⁻¹·Cᵀ for the affinity of all
// rows. The eigenvectors of that matrix follow from one as small as A, and any
// row's entries in them follow from its row of C.
package nystrom
