// Package shard holds the sampled rows of a data set that lies in shards, and carries them between processes.
package shard
