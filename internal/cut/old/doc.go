// Package cut turns a graph and its spectrum into clusters: which detached
// groups count, how many clusters there are, and which node goes where.
package cut
