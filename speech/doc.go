// Package speech separates the voices of people who talk at once.
//
// On one microphone it parts two voices. Pitch tracks are the nodes of a graph
// whose similarity is a learned sum of cues, as Bach and Jordan proposed, and its top
// eigenvector divides them. On two microphones it parts up to four voices, by
// clustering the spectrogram's points on the level and delay between the channels.
//
// [Separate] finds the voices in a bounded sample of a [Recording], then streams
// the whole of it, so memory does not grow with its length and a voice keeps its
// number throughout. [SeparateWAV] writes the voices as files. [Learn] makes new
// [Weights] from clean recordings.
//
// The voices add up to the recording, and are the same at any thread count.
package speech
