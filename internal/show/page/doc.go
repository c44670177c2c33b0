// Package page writes one HTML file, which works offline, to explore a clustering.
//
// The data goes in as JSON, and page.js puts it on the screen only as text. Zooming,
// scales and the search for the dot under the pointer are those of D3 (d3.LICENSE):
// d3.min.js is dist/d3.min.js of the npm package d3, unchanged.
package page
