//go:build openblas && static && cgo && linux && (amd64 || arm64)

package main

// #include "startup.h"
import "C"
