package main

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"os"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/internal/lab/scene"
	"github.com/ascfast/ascfast/segment"
)

// drawSheet draws a landscape and a page, each beside its labels and its overlay.
func drawSheet(path string) error {
	const width, height, gap = 360, 270, 8
	ctx := context.Background()
	landscape, _ := scene.Landscape(width, height)
	page, _ := scene.Page(width, 112)
	regions, err := segment.Regions(ctx, landscape, scene.LandscapeRegions, segment.Options{})
	if err != nil {
		return err
	}
	ink, err := segment.Text(ctx, page, segment.TextOptions{})
	if err != nil {
		return err
	}
	sheet := image.NewRGBA(image.Rect(0, 0, 3*width+2*gap, height+gap+ink.Height))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	for row, result := range []*segment.Result{regions, ink} {
		original := []image.Image{landscape, page}[row]
		overlay, err := result.Overlay(ctx, original, ascfast.Runtime{})
		if err != nil {
			return err
		}
		for column, img := range []image.Image{original, result.Image(), overlay} {
			draw.Draw(sheet, img.Bounds().Add(image.Pt(column*(width+gap), row*(height+gap))), img, image.Point{}, draw.Src)
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, sheet); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
