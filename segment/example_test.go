package segment_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"log"

	"github.com/ascfast/ascfast/segment"
)

// card returns a white card of 200 × 100 pixels with a blue bar of 120 × 10.
func card() image.Image {
	img := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(40, 45, 160, 55), image.NewUniform(color.RGBA{B: 160, A: 255}), image.Point{}, draw.Src)
	return img
}

func ExampleRegions() {
	result, err := segment.Regions(context.Background(), card(), 2, segment.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Sizes, result.Labels[50*result.Width+100])
	// Output: [18800 1200] 1
}

func ExampleText() {
	result, err := segment.Text(context.Background(), card(), segment.TextOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Sizes[segment.Ink], "pixels of ink")
	// Output: 1200 pixels of ink
}
