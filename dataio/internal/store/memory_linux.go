package store

import (
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/ascfast/ascfast/internal/machine/pages"
)

const (
	// window is the most that one page fault can map.
	window = 2 << 20
	// residentWindows bounds the touched part of the mapped files, once they outgrow the budget.
	residentWindows = 32
)

type platform struct {
	// arena is outside the Go heap, where it would let as much garbage pile up again.
	arena []byte
	// mappedBytes is the size of all mapped files.
	mappedBytes atomic.Int64

	mu      sync.Mutex
	touched []touchedWindow
}

type touchedWindow struct {
	mapping *mapping
	index   int64
}

type mapping struct {
	store    *Store
	data     []byte
	resident []atomic.Bool
}

func (s *Store) allocate(size int64) []byte {
	if s.used+size <= window/2 {
		return make([]byte, size)
	}
	if s.platform.arena == nil {
		arena, err := unix.Mmap(-1, 0, int(s.budget), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err != nil {
			return make([]byte, size)
		}
		pages.PreferHuge(arena)
		s.platform.arena = arena
		s.closers = append(s.closers, func() error { return unix.Munmap(arena) })
	}
	return s.platform.arena[s.used : s.used+size : s.used+size]
}

func (s *Store) mapFile(file *os.File, size int64) (Region, bool) {
	data, err := unix.Mmap(int(file.Fd()), 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return Region{}, false
	}
	s.closers = append(s.closers, func() error { return unix.Munmap(data) })
	s.platform.mappedBytes.Add(size)
	return Region{memory: data, mapped: &mapping{s, data, make([]atomic.Bool, size/window+1)}}, true
}

// bounded reports whether the mapped files are too large to stay in memory.
func (m *mapping) bounded() bool { return m.store.platform.mappedBytes.Load() > m.store.budget }

// touch records a coming read, and unmaps the pages of the oldest ones. A
// reader that still holds those merely faults them in again.
func (m *mapping) touch(offset int64, n int) {
	p := &m.store.platform
	if !m.bounded() {
		return
	}
	for index := offset / window; index*window < offset+int64(n); index++ {
		if m.resident[index].Load() || m.resident[index].Swap(true) {
			continue
		}
		p.mu.Lock()
		if p.touched = append(p.touched, touchedWindow{m, index}); len(p.touched) > residentWindows {
			p.touched[0].release()
			p.touched = p.touched[1:]
		}
		p.mu.Unlock()
	}
}

// release also covers the windows before, which a slow reader may have faulted in again.
func (w touchedWindow) release() {
	data := w.mapping.data
	w.mapping.resident[w.index].Store(false)
	_ = unix.Madvise(data[max(0, w.index-residentWindows)*window:min(int64(len(data)), (w.index+1)*window)], unix.MADV_DONTNEED)
}
