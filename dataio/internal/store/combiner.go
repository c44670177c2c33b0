package store

import (
	"io"
	"slices"
	"sync"
)

const (
	// pageBytes is the size of a combined write. On ext4, 40 MB took 27 ms in writes of 16 KB and 11 ms in these.
	pageBytes = 256 << 10
	maxPages  = 64
)

// File can be read and written anywhere.
type File interface {
	io.ReaderAt
	io.WriterAt
}

// Combiner gathers small writes to a file into large aligned ones. It is safe for concurrent use.
type Combiner struct {
	file File
	size int64

	mu    sync.Mutex
	pages map[int64]*page
	spare []*page
}

// page is an aligned part of the file, with the sorted, separate ranges of it that are still to be written.
type page struct {
	data  []byte
	dirty [][2]int
}

// NewCombiner returns a combiner for a file of the given size.
func NewCombiner(file File, size int64) *Combiner {
	return &Combiner{file: file, size: size, pages: map[int64]*page{}}
}

// Put writes data at an offset, now or by the next Flush.
func (c *Combiner) Put(data []byte, offset int64) error {
	for len(data) > 0 {
		start := offset / pageBytes * pageBytes
		n := min(len(data), int(start+pageBytes-offset))
		full, err := c.add(start, int(offset-start), data[:n])
		if full != nil {
			err = c.write(start, full)
			c.mu.Lock()
			c.spare = append(c.spare, full)
			c.mu.Unlock()
		}
		if err != nil {
			return err
		}
		data, offset = data[n:], offset+int64(n)
	}
	return nil
}

// add copies data into the page at start, and gives the page up once it is full.
func (c *Combiner) add(start int64, at int, data []byte) (*page, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.pages[start]
	if p == nil {
		if len(c.pages) == maxPages {
			if err := c.flush(); err != nil {
				return nil, err
			}
		}
		if last := len(c.spare) - 1; last >= 0 {
			p, c.spare = c.spare[last], c.spare[:last]
		} else {
			p = &page{data: make([]byte, min(pageBytes, c.size))}
		}
		c.pages[start], p.dirty = p, p.dirty[:0]
	}
	p.mark(at, at+copy(p.data[at:], data))
	if p.dirty[0] != [2]int{0, int(min(pageBytes, c.size-start))} {
		return nil, nil
	}
	delete(c.pages, start)
	return p, nil
}

func (p *page) mark(lo, hi int) {
	first := 0
	for first < len(p.dirty) && p.dirty[first][1] < lo {
		first++
	}
	end := first
	for ; end < len(p.dirty) && p.dirty[end][0] <= hi; end++ {
		lo, hi = min(lo, p.dirty[end][0]), max(hi, p.dirty[end][1])
	}
	p.dirty = slices.Replace(p.dirty, first, end, [2]int{lo, hi})
}

func (c *Combiner) write(start int64, p *page) error {
	for _, span := range p.dirty {
		if _, err := c.file.WriteAt(p.data[span[0]:span[1]], start+int64(span[0])); err != nil {
			return err
		}
	}
	return nil
}

// Flush writes all that was put.
func (c *Combiner) Flush() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.flush()
}

func (c *Combiner) flush() error {
	for start, p := range c.pages {
		if err := c.write(start, p); err != nil {
			return err
		}
		delete(c.pages, start)
		c.spare = append(c.spare, p)
	}
	return nil
}

// Copy fills dst with the bytes from offset on.
func (c *Combiner) Copy(dst []byte, offset int64) error {
	if err := c.Flush(); err != nil {
		return err
	}
	_, err := c.file.ReadAt(dst, offset)
	return err
}
