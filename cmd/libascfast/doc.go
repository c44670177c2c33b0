// Libascfast is the C library. `make lib` builds it, and ascfast.h documents it.
//
// A public function is three pieces: its declaration in ascfast.h, one line in
// ascfast.c that crosses the bridge (bridge.c), and an exported Go function
// whose body runs inside report or await.
package main

func main() {}
