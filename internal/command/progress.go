package command

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/ascfast/ascfast"
)

// The stages that the command adds to those of a fit.
const (
	stageWrite ascfast.Stage = "write"
	stagePlot  ascfast.Stage = "plot"
)

const (
	// redraw is also how long a run lasts before its bar appears.
	redraw   = 100 * time.Millisecond
	barWidth = 24
)

// progressBar is one line of a terminal that shows the current stage. A nil bar shows nothing.
type progressBar struct {
	out     io.Writer
	started time.Time

	mu          sync.Mutex
	stage       ascfast.Stage
	done, total int64
	// drawn is the length of the line on the screen.
	drawn   int
	stopped bool
}

// newProgressBar returns nil unless out is a terminal.
func newProgressBar(out io.Writer) *progressBar {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	bar := &progressBar{out: out, started: time.Now()}
	time.AfterFunc(redraw, bar.draw)
	return bar
}

// begin shows a stage whose work cannot be counted.
func (b *progressBar) begin(stage ascfast.Stage) { b.set(stage, 0, 0) }

func (b *progressBar) set(stage ascfast.Stage, done, total int64) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stage, b.done, b.total = stage, done, total
}

func (b *progressBar) draw() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stopped {
		return
	}
	if b.stage != "" {
		line := progressLine(b.stage, b.done, b.total, time.Since(b.started))
		fmt.Fprintf(b.out, "\r%-*s", b.drawn, line)
		b.drawn = max(b.drawn, len(line))
	}
	time.AfterFunc(redraw, b.draw)
}

func progressLine(stage ascfast.Stage, done, total int64, elapsed time.Duration) string {
	// Where the work cannot be counted, a marker wanders to show that the run is alive.
	bar, percent := strings.Repeat(" ", int(elapsed/redraw)%(barWidth-2))+"<=>", ""
	if total > 0 {
		share := min(1, max(0, float64(done)/float64(total)))
		bar, percent = strings.Repeat("=", int(share*barWidth)), fmt.Sprintf("%d%%", int(100*share))
	}
	return fmt.Sprintf("%-8s [%-*s] %4s %6.1f s", stage, barWidth, bar, percent, elapsed.Seconds())
}

// stop wipes the bar for good.
func (b *progressBar) stop() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.stopped && b.drawn > 0 {
		fmt.Fprintf(b.out, "\r%*s\r", b.drawn, "")
	}
	b.stopped = true
}
