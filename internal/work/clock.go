package work

import (
	"maps"
	"sync"
	"time"
)

// The stages, in the order that they run, and their sum.
const (
	Read    = "read"
	Anchors = "anchors"
	Graph   = "graph"
	Eigen   = "eigen"
	KMeans  = "kmeans"
	LAE     = "lae"
	Total   = "total"
)

// Clock times the stages of one call, and tells a watcher how far each is. A nil clock does nothing.
type Clock struct {
	watch func(stage string, done, total int)

	mu                  sync.Mutex
	stage               string
	done, total         int
	started, stageBegan time.Time
	seconds             map[string]float64
}

// NewClock starts a clock. Calls of watch, which may be nil, never overlap.
func NewClock(watch func(stage string, done, total int)) *Clock {
	return &Clock{watch: watch, started: time.Now(), seconds: map[string]float64{Read: 0, Anchors: 0, Graph: 0, Eigen: 0, KMeans: 0, LAE: 0}}
}

// Begin ends the current stage and starts one with the given amount of work, 0 if unknown.
func (c *Clock) Begin(stage string, total int) {
	if c != nil {
		c.lap()
		c.stage, c.done, c.total = stage, 0, total
		c.Advance(0)
	}
}

// Advance adds to the work done in the stage. Any goroutine may call it.
func (c *Clock) Advance(done int) {
	if c != nil && c.watch != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.done += done
		c.watch(c.stage, c.done, c.total)
	}
}

// Seconds returns the time of each stage so far.
func (c *Clock) Seconds() map[string]float64 {
	c.lap()
	return maps.Clone(c.seconds)
}

func (c *Clock) lap() {
	now := time.Now()
	if c.stage != "" {
		c.seconds[c.stage] += now.Sub(c.stageBegan).Seconds()
	}
	c.seconds[Total], c.stageBegan = now.Sub(c.started).Seconds(), now
}
