// Package members samples the rows of each cluster, from labels that need not be in memory.
package members
