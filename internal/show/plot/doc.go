// Package plot draws line, bar and scatter charts in a grid of panels, as PNG or SVG.
//
// A chart is drawn once, on a canvas that is either a raster or an SVG
// document. The package does nothing at start-up, so linking it costs the
// command no time.
package plot
