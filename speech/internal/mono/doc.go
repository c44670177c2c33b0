// Package mono separates two voices on one microphone, after Bach and Jordan.
//
// A network scores each pitch in each frame (pitch.go), and the best are linked
// into tracks (track.go). The tracks are the nodes of a graph whose similarity
// is a weighted sum of cues (cues.go). Its top eigenvector divides them between
// the voices (cut.go), and extends to the tracks that are no nodes (votes.go). A second
// network then shares out every point of the spectrogram by the voices' harmonics
// (mask.go). [Learn] finds all the weights.
//
// The package sees frames of [WindowSeconds], whose lowest [Bins] bins reach 4 kHz at any sample rate.
package mono
