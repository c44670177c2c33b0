package main

import "github.com/ascfast/ascfast/internal/command"

func main() { command.Main() }
