package command

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ascfast/ascfast"
)

func TestProgressLine(t *testing.T) {
	got := progressLine(ascfast.StageLAE, 1, 4, 1500*time.Millisecond)
	if want := "lae      [======                  ]  25%    1.5 s"; got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	for tick := range 3 * barWidth {
		if line := progressLine(ascfast.StageEigen, 0, 0, time.Duration(tick)*redraw); len(line) != len(got) {
			t.Errorf("%q is not as wide as a counted stage", line)
		}
	}
}

func TestStoppedBarLeavesACleanLine(t *testing.T) {
	var screen strings.Builder
	bar := &progressBar{out: &screen, started: time.Now()}
	bar.begin(ascfast.StageRead)
	bar.draw()
	bar.stop()
	bar.draw()
	parts := strings.Split(screen.String(), "\r")
	if n := len(parts); !strings.HasPrefix(parts[1], "read") || parts[n-2] != strings.Repeat(" ", len(parts[1])) || parts[n-1] != "" {
		t.Errorf("the screen got %q", parts)
	}
}

func TestNoBarOffATerminal(t *testing.T) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	if newProgressBar(null) != nil {
		t.Error("a device that is no terminal got a bar")
	}
}
