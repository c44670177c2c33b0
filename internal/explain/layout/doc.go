// Package layout places the nodes of a graph in the plane so that neighbours stay together.
//
// The forces are those of UMAP (McInnes, Healy and Melville, 2018): links pull,
// and nodes drawn at random push. Each round reads only the places of the round
// before, so one seed gives the same bits at any thread count.
package layout
