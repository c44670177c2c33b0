// Pictures scores the segment package against known answers, and draws the manual's picture of it.
//
//	go run ./examples/pictures [-photos FOLDER] [-pages FOLDER] [-draw FILE.png]
//
// A folder of photos has NAME.jpg and, for each segmentation of it, a label image
// NAME.gt1.png and so on. A folder of pages has NAME.png and NAME.gt.png, in which ink is black.
package main

import (
	"context"
	"flag"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast"
	"github.com/ascfast/ascfast/metrics"
	"github.com/ascfast/ascfast/segment"
)

func main() {
	flag.Func("photos", "score regions on the photos in `FOLDER`", scorePhotos)
	flag.Func("pages", "score ink on the pages in `FOLDER`", scorePages)
	flag.Func("draw", "draw made-up pictures and their results in a .png `FILE`", drawSheet)
	if flag.Parse(); flag.NFlag() == 0 {
		flag.Usage()
	}
}

func load(path string) (image.Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	picture, err := segment.Decode(context.Background(), file, ascfast.Runtime{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return picture.Image, nil
}

// greys returns the grey level of each pixel.
func greys(img image.Image) (levels []int32) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			levels = append(levels, int32(color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y))
		}
	}
	return levels
}

// eachCase visits the pictures whose names end in extension and that have answers.
func eachCase(folder, extension string, visit func(name string, img image.Image, answers [][]int32) error) error {
	paths, _ := filepath.Glob(filepath.Join(folder, "*"+extension))
	err := fmt.Errorf("it has no NAME%s beside a NAME.gt*.png", extension)
	for _, path := range paths {
		truths, _ := filepath.Glob(strings.TrimSuffix(path, extension) + ".gt*.png")
		var images []image.Image
		var answers [][]int32
		for i, file := range append([]string{path}, truths...) {
			img, err := load(file)
			if images = append(images, img); err != nil {
				return err
			} else if img.Bounds() != images[0].Bounds() {
				return fmt.Errorf("%s is not the size of %s", file, path)
			} else if i > 0 {
				answers = append(answers, greys(img))
			}
		}
		if len(answers) > 0 {
			if err = visit(filepath.Base(path), images[0], answers); err != nil {
				return err
			}
		}
	}
	return err
}

// meanARI segments a photo and compares the result with each answer.
func meanARI(img image.Image, k int, answers [][]int32) (mean float64, err error) {
	result, err := segment.Regions(context.Background(), img, k, segment.Options{})
	if err != nil {
		return 0, err
	}
	labels := make([]int32, len(result.Labels))
	for i, label := range result.Labels {
		labels[i] = int32(label)
	}
	for _, answer := range answers {
		mean += metrics.ARI(answer, labels) / float64(len(answers))
	}
	return mean, nil
}

func scorePhotos(folder string) error {
	for _, k := range []int{8, ascfast.AutoK} {
		var halves [2][]float64
		fmt.Println("ARI for", map[bool]string{false: "k = 8", true: "k = auto"}[k == ascfast.AutoK])
		if err := eachCase(folder, ".jpg", func(name string, img image.Image, answers [][]int32) error {
			score, err := meanARI(img, k, answers)
			half := len(halves[0]) - len(halves[1])
			halves[half] = append(halves[half], score)
			fmt.Printf("  %-12s %.3f\n", name, score)
			return err
		}); err != nil {
			return err
		}
		fmt.Printf("  mean %.3f; first, third and so on %.3f; second, fourth and so on %.3f\n",
			stat.Mean(append(halves[0], halves[1]...), nil), stat.Mean(halves[0], nil), stat.Mean(halves[1], nil))
	}
	return nil
}
