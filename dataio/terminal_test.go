package dataio

import (
	"strings"
	"testing"
)

func TestControlCharactersAreSpelledOut(t *testing.T) {
	var out strings.Builder
	must(speller{&out}.Write([]byte("é\x1b]0;a\a\r\u009b\x9b\t1\n")))
	if got := out.String(); got != `é\x1b]0;a\a\r\u009b\x9b`+"\t1\n" {
		t.Errorf("%q", got)
	}
}
