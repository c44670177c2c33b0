// Package compare runs clustering methods on labelled data over several seeds,
// as section 4 of the ASC paper does. It scores and times each run, ranks the
// methods, and tests whether they differ.
package compare
