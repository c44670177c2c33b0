// Package metrics scores a clustering: against true classes by NMI, ARI,
// purity and accuracy, and without them by the Davies-Bouldin index.
//
// The first four come from a contingency Table, which takes labels in blocks
// and whose size depends on the classes, not on the rows. Definitions and edge
// cases agree with scikit-learn's. Every int32 names a group, also a negative one.
package metrics
