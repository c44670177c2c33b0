package main

import (
	"context"
	"fmt"
	"image"

	"gonum.org/v1/gonum/stat"

	"github.com/ascfast/ascfast/segment"
)

func scorePages(folder string) error {
	var spectral, otsu []float64
	fmt.Println("F-measure      spectral  Otsu")
	err := eachCase(folder, ".png", func(name string, img image.Image, answers [][]int32) error {
		ours, theirs, err := scorePage(img, answers[0])
		spectral, otsu = append(spectral, ours), append(otsu, theirs)
		fmt.Printf("  %-12s %.3f     %.3f\n", name, ours, theirs)
		return err
	})
	if err == nil {
		fmt.Printf("  %-12s %.3f     %.3f\n", "mean", stat.Mean(spectral, nil), stat.Mean(otsu, nil))
	}
	return err
}

// scorePage returns the F-measure of the spectral cut and of Otsu's threshold. Ink is 0 in the answer.
func scorePage(img image.Image, answer []int32) (spectral, otsu float64, err error) {
	result, err := segment.Text(context.Background(), img, segment.TextOptions{})
	if err != nil {
		return 0, 0, err
	}
	levels := greys(img)
	threshold := otsuThreshold(levels)
	return fMeasure(answer, func(i int) bool { return result.Labels[i] == segment.Ink }),
		fMeasure(answer, func(i int) bool { return levels[i] <= threshold }), nil
}

func fMeasure(answer []int32, isInk func(pixel int) bool) float64 {
	var right, wrong float64
	for i, level := range answer {
		if isInk(i) != (level == 0) {
			wrong++
		} else if level == 0 {
			right++
		}
	}
	return 2 * right / (2*right + wrong)
}

// otsuThreshold returns the last level of the darker class, where the variance between two classes is greatest.
func otsuThreshold(levels []int32) (threshold int32) {
	var counts [256]float64
	var total, dark, darkTotal, best float64
	for _, level := range levels {
		counts[level]++
		total += float64(level)
	}
	for level, count := range counts {
		dark, darkTotal = dark+count, darkTotal+count*float64(level)
		light := float64(len(levels)) - dark
		if gap := darkTotal/dark - (total-darkTotal)/light; dark*light*gap*gap > best {
			threshold, best = int32(level), dark*light*gap*gap
		}
	}
	return threshold
}
