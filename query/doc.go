// Package query clusters items whose similarities are costly to find, such as
// alignments or people's judgements, within a budget of calls.
//
// [Cluster] asks a function about a share of the pairs and cuts the graph of the
// answers. It picks the pairs uniformly, after Shamir and Tishby (2011), or where
// they most reduce the clustering's uncertainty, after Wauthier, Jojic and Jordan (2012).
package query
