// Package strips writes large PNG and JPEG files on all cores, by compressing
// strips of rows apart and joining them. The standard encoders use one core,
// and would take several times as long as segmenting the picture.
package strips
