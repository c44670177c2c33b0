package main

import (
	"path/filepath"
	"testing"

	"github.com/ascfast/ascfast/internal/lab/scene"
)

func TestScoresOnMadePictures(t *testing.T) {
	landscape, regions := scene.Landscape(360, 270)
	if ari, err := meanARI(landscape, scene.LandscapeRegions, [][]int32{regions}); err != nil || ari < 0.97 {
		t.Errorf("ARI %v, %v", ari, err)
	}
	// No one threshold suits a page that is lit from one side.
	if spectral, otsu, err := scorePage(scene.Page(360, 112)); err != nil || spectral < 0.99 || otsu > 0.8 {
		t.Errorf("F-measure %v, and %v by Otsu's threshold; %v", spectral, otsu, err)
	}
}

func TestFolderWithoutAnswers(t *testing.T) {
	folder := t.TempDir()
	if err := drawSheet(filepath.Join(folder, "sheet.png")); err != nil {
		t.Fatal(err)
	}
	if scorePages(folder) == nil {
		t.Error("a mean of no pages was reported")
	}
}
