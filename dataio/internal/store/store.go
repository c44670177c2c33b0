package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// Store hands out regions, which live until it is closed. It is safe for concurrent use.
type Store struct {
	mu       sync.Mutex
	budget   int64
	used     int64
	spool    *os.File
	spooled  int64
	closers  []func() error
	platform platform
}

// New returns a store that keeps up to budget bytes in memory.
func New(budget int64) *Store { return &Store{budget: budget} }

// Reserve returns a writable region of zeros: in memory while the budget
// lasts, and then in a temporary file that has no name.
func (s *Store) Reserve(size int64) (Region, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if aligned := (size + 63) &^ 63; aligned <= s.budget-s.used {
		memory := s.allocate(size)
		s.used += aligned
		return Memory(memory), nil
	}
	if s.spool == nil {
		file, err := s.temporary()
		if err != nil {
			return Region{}, err
		}
		s.spool = file
	}
	region := Region{file: s.spool, base: s.spooled}
	s.spooled += size
	return region, spoolError(s.spool.Truncate(s.spooled))
}

// Keep returns a region with a copy of data.
func (s *Store) Keep(data []byte) (Region, error) {
	region, err := s.Reserve(int64(len(data)))
	if err != nil {
		return region, err
	}
	return region, region.Put(data, 0)
}

// Drain copies a stream to a temporary file, and returns the file and its size.
func (s *Store) Drain(stream io.Reader) (*os.File, int64, error) {
	s.mu.Lock()
	file, err := s.temporary()
	s.mu.Unlock()
	if err != nil {
		return nil, 0, err
	}
	size, err := io.CopyBuffer(spoolWriter{file}, struct{ io.Reader }{stream}, make([]byte, 1<<20))
	return file, size, err
}

// Map returns a region over the first size bytes of a file, and takes the file over.
func (s *Store) Map(file *os.File, size int64) (Region, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if region, ok := s.mapFile(file, size); ok {
		// A folder may have more shards than a process may have open files.
		return region, file.Close()
	}
	s.closers = append(s.closers, file.Close)
	return Region{file: file}, nil
}

// Close frees all regions.
func (s *Store) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, release := range s.closers {
		if failure := release(); !errors.Is(failure, os.ErrClosed) {
			err = errors.Join(err, failure)
		}
	}
	s.closers = nil
	return err
}

func (s *Store) temporary() (*os.File, error) {
	file, err := os.CreateTemp("", "ascfast-*")
	if err != nil {
		return nil, spoolError(err)
	}
	s.closers = append(s.closers, file.Close)
	if os.Remove(file.Name()) != nil { // Windows removes no open file.
		s.closers = append(s.closers, func() error { return os.Remove(file.Name()) })
	}
	return file, nil
}

type spoolWriter struct{ file *os.File }

func (w spoolWriter) Write(data []byte) (int, error) {
	n, err := w.file.Write(data)
	return n, spoolError(err)
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the temporary file failed (%w); point TMPDIR at a folder with room", err)
}
