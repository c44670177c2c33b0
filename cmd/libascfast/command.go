//go:build command

package main

import "C"

import "github.com/ascfast/ascfast/internal/command"

// ascfast_command is for cmd/ascfast/launcher alone. It ends the process.
//
//export ascfast_command
func ascfast_command() {
	// A call from C is tied to its thread, which would slow every hand-over of work.
	go command.Main()
	select {}
}
