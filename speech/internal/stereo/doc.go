// Package stereo separates voices on two microphones by where they stand. Nothing is learned beforehand.
//
// The clearest points of the spectrogram are placed by the difference in level
// and the delay between the channels, and clustered
// (points.go, unwrap.go, direction.go, refine.go). From those directions, each voice
// gets a spatial covariance in every bin, as a mixture of complex angular Gaussians
// (filter.go), and a two-channel Wiener filter draws it out (frame.go).
package stereo
