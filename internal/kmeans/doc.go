// Package kmeans is weighted k-means on the fused distance kernel: k-means++
// seeding (Arthur and Vassilvitskii, 2007), Lloyd's steps with repair of empty
// clusters, and the best of several restarts.
package kmeans
