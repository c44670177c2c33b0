// Package simd holds the numeric micro-kernels, each in assembly and as a
// plain Go twin. The [Level] that a caller carries picks a table of them, in
// which a missing entry falls to the next level down.
//
// The search kernels work on panels. A panel is [Lanes] points stored
// column-major, panel[column*Lanes+lane], so that one vector instruction
// advances every point against one broadcast target. The exact search sums
// squared differences, since |x|² - 2x·a + |a|² cancels for close points. It
// abandons targets whose partial sums are all too far, which changes no result.
//
// At one Level a row's result depends on that row alone: never on its lane,
// its neighbours or its place in a block. Levels differ in rounding.
//
// The exported methods prove slice lengths and panic where they are too short.
// They do not check row numbers in a list of candidates, which would cost as
// much as the search. The build tag noasm leaves the assembly out.
package simd
