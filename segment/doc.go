// Package segment divides pictures into regions, and pages into ink and paper.
//
// [Regions] describes a reduced copy of the picture by colour and texture,
// covers it with about a thousand superpixels, which are its anchors, and cuts
// the graph between them. Every pixel of the full picture then joins the nearby
// region that it resembles. [Text] cuts a graph whose nodes are grey levels.
// [Decode] reads PNG, JPEG, TIFF and WebP files, upright as the camera marked them.
//
// One seed gives the same labels at any thread count.
package segment
