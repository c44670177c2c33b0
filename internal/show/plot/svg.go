package plot

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
)

// maxCircles is the most dots that are written as shapes. More become one
// embedded picture, which keeps the file small and quick to show.
const maxCircles = 5000

type svg struct {
	*faces
	size point
	body bytes.Buffer
	err  error
}

func newSVG(faces *faces, size point) *svg {
	s := &svg{faces: faces, size: size}
	s.printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]g" height="%[2]g" viewBox="0 0 %[1]g %[2]g" font-family="Go, Helvetica, Arial, sans-serif">`+"\n", size.x, size.y)
	s.fill(box{0, 0, size.x, size.y}, paper)
	return s
}

func (s *svg) printf(format string, args ...any) { fmt.Fprintf(&s.body, format, args...) }

// Hex writes a colour as SVG and HTML take it.
func Hex(c color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (s *svg) fill(area box, colour color.RGBA) {
	s.printf(`<rect x="%.2f" y="%.2f" width="%.2f" height="%.2f" fill="%s"/>`+"\n", area.left, area.top, area.width(), area.height(), Hex(colour))
}

func (s *svg) line(width float64, colour color.RGBA, through ...point) {
	s.printf(`<polyline fill="none" stroke="%s" stroke-width="%g" stroke-linejoin="round" points="`, Hex(colour), width)
	for _, p := range through {
		s.printf("%.1f,%.1f ", p.x, p.y)
	}
	s.printf(`"/>` + "\n")
}

func (s *svg) dots(dots []dot, radius, opacity float64) {
	if len(dots) > maxCircles {
		s.embed(dots, radius, opacity)
		return
	}
	s.printf(`<g fill-opacity="%.2f">`+"\n", opacity)
	for _, d := range dots {
		s.printf(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s"/>`+"\n", d.x, d.y, radius, Hex(d.colour))
	}
	s.printf("</g>\n")
}

func (s *svg) embed(dots []dot, radius, opacity float64) {
	layer := image.NewRGBA(box{0, 0, s.size.x, s.size.y}.pixels())
	paintDots(layer, dots, radius, opacity)
	s.stretch(box{0, 0, s.size.x, s.size.y}, layer)
}

func (s *svg) text(at point, text string, size float64, align align, colour color.RGBA) {
	if text == "" {
		return
	}
	anchor := map[float64]string{0: "start", 0.5: "middle", 1: "end"}[float64(align)]
	s.printf(`<text x="%.1f" y="%.1f" font-size="%g" text-anchor="%s" fill="%s">`, at.x, at.y+baseline*size, size, anchor, Hex(colour))
	s.err = errors.Join(s.err, xml.EscapeText(&s.body, []byte(text)))
	s.printf("</text>\n")
}

func (s *svg) encode(w io.Writer) error {
	if s.err != nil {
		return s.err
	}
	s.printf("</svg>\n")
	_, err := s.body.WriteTo(w)
	return err
}
