//go:build ignore

// This program builds and runs only where OpenBLAS links. setup.sh tries it.
package main

import "github.com/ascfast/ascfast/internal/machine/openblas"

func main() { println(openblas.Config()) }
