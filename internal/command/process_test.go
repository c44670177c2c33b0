//go:build unix

package command

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// inFolder prepares a run in a folder that holds one earlier output, and
// returns a check that the run left the folder as it was.
func inFolder(t *testing.T, args ...string) (cmd *exec.Cmd, stderr *bytes.Buffer, untouched func()) {
	cmd, stderr = exec.CommandContext(t.Context(), "ascfast", args...), new(bytes.Buffer)
	cmd.Dir, cmd.Stderr = t.TempDir(), stderr
	old := filepath.Join(cmd.Dir, "old.json")
	if err := os.WriteFile(old, []byte("precious"), 0o644); err != nil {
		t.Fatal(err)
	}
	return cmd, stderr, func() {
		t.Helper()
		entries, _ := os.ReadDir(cmd.Dir)
		if text, _ := os.ReadFile(old); len(entries) != 1 || string(text) != "precious" {
			t.Errorf("the folder holds %v, and the earlier output %q", entries, text)
		}
	}
}

func TestSignalEndsABlockedRead(t *testing.T) {
	for signal, want := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143} {
		cmd, stderr, untouched := inFolder(t, "cluster", "-", "-k", "2", "-o", "new.csv", "--report", "old.json")
		input, err := cmd.StdinPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// This is more than a pipe holds, so the command is reading once it returns.
		if _, err := input.Write(bytes.Repeat([]byte("1.5,2.5\n"), 1<<18)); err != nil {
			t.Fatal(err)
		}
		cmd.Process.Signal(signal)
		cmd.Wait()
		if got := cmd.ProcessState.ExitCode(); got != want || stderr.String() != "ascfast: stopped; no file was written\n" {
			t.Errorf("%v: exit %d with %q, want %d", signal, got, stderr, want)
		}
		untouched()
	}
}

func TestClosedPipe(t *testing.T) {
	for _, c := range []struct{ args, message string }{
		{"cluster - -k 2 --report old.json", "closed it early"},
		{"cluster - -k 2", ""},
	} {
		cmd, stderr, untouched := inFolder(t, strings.Fields(c.args)...)
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		cmd.Stdin, cmd.Stdout = strings.NewReader("x\n1\n2\n8\n9\n"), writer
		cmd.Run()
		writer.Close()
		if code := cmd.ProcessState.ExitCode(); code != 1 || !strings.Contains(stderr.String(), c.message) || (c.message == "") != (stderr.Len() == 0) {
			t.Errorf("%s: exit %d with %q", c.args, code, stderr)
		}
		untouched()
	}
}

func TestRedirectOntoAnotherFileOfTheRun(t *testing.T) {
	for args, message := range map[string]string{
		"cluster old.json -k 1":            "goes into the input old.json",
		"cluster - -k 1 --report old.json": "both write to standard output",
	} {
		cmd, stderr, untouched := inFolder(t, strings.Fields(args)...)
		target, err := os.OpenFile(filepath.Join(cmd.Dir, "old.json"), os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			t.Fatal(err)
		}
		cmd.Stdin, cmd.Stdout = strings.NewReader("x\n1\n2\n"), target
		cmd.Run()
		target.Close()
		if code := cmd.ProcessState.ExitCode(); code != 2 || !strings.Contains(stderr.String(), message) {
			t.Errorf("%s: exit %d with %q", args, code, stderr)
		}
		untouched()
	}
}
