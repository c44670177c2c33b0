// Package dsp holds what both separators stand on: the short-time Fourier
// transform, grids of time and frequency, and the draw of a bounded sample.
package dsp
