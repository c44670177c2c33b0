package dataio

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestADraftHasNoName(t *testing.T) {
	folder := t.TempDir()
	f := must(Create(filepath.Join(folder, "out.csv")))
	defer f.Close()
	if f.draft != "" {
		t.Skip("the file system has no unnamed files")
	}
	if len(must(os.ReadDir(folder))) > 0 {
		t.Error("a kill would leave a file behind")
	}
}

func TestPipesAndDescriptorsAreWrittenStraight(t *testing.T) {
	write := func(path string) {
		f := must(Create(path))
		must(f.Write([]byte("new")))
		check(t, f.Commit())
	}
	fifo, got := filepath.Join(t.TempDir(), "fifo"), make(chan string)
	check(t, syscall.Mkfifo(fifo, 0o600))
	go func() { got <- contentOf(fifo) }()
	if write(fifo); <-got != "new" || must(os.Stat(fifo)).Mode()&os.ModeNamedPipe == 0 {
		t.Error("the pipe was replaced")
	}
	log := must(os.OpenFile(save(t, "log", "old "), os.O_WRONLY|os.O_APPEND, 0))
	defer log.Close()
	if write(fmt.Sprint("/dev/fd/", log.Fd())); contentOf(log.Name()) != "old new" {
		t.Error("the file behind the descriptor was replaced")
	}
}
