// Package lae computes the local anchor embedding: each point as the closest
// convex combination of its s nearest anchors,
//
//	minimise |x - Σ wᵢ aᵢ|²  subject to  wᵢ ≥ 0, Σ wᵢ = 1.
//
// Up to three anchors the answer is the closest point of a triangle, which has
// a closed form. More anchors take an active-set method that ends at the
// optimum. Where several combinations are equally close, one with affinely
// independent anchors is returned.
package lae
