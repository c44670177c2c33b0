package lae_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ascfast/ascfast/kernel"
	"github.com/ascfast/ascfast/lae"
	"github.com/ascfast/ascfast/parallel"
)

func ExampleEmbed() {
	pool, level := parallel.New(context.Background(), 0), kernel.BestSIMD()
	anchors := kernel.Points{Dim: 2, Values: []float32{0, 0, 4, 0, 0, 4, 9, 9}}
	points := kernel.Points{Dim: 2, Values: []float32{1, 1, 3, -2}}
	near, err := kernel.Nearest(pool, level, points, anchors, 3)
	if err != nil {
		log.Fatal(err)
	}
	p, err := lae.Embed(pool, level, points, anchors, near)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Row(0))
	fmt.Println(p.Row(1))
	// Output:
	// [0 1 2] [0.5 0.25 0.25]
	// [1 0 2] [0.75 0.25 0]
}
