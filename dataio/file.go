package dataio

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// File is an output that appears whole, when it is committed, or not at all.
// Devices, pipes and streams cannot do that, and are written straight.
type File struct {
	path string
	out  io.Writer
	file *os.File
	// target is the name that a commit gives the draft. It is empty where there is no draft.
	target string

	mu sync.Mutex
	// draft is the name that the file has meanwhile, on systems where it needs one.
	draft string
	err   error
	// spool holds the results that wait to be written.
	spool io.Closer
}

// Stream returns an output that writes to w. Tables are written to it as CSV.
func Stream(w io.Writer) *File { return &File{out: w} }

// Create begins an output, and fails now if it could not be written or would
// replace one of the inputs. A link is followed. A file that exists stays as
// it is until the commit, and passes its permissions on.
func Create(path string, inputs ...string) (*File, error) {
	f := &File{path: path}
	old, err := os.Stat(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, f.fail(err)
	case err == nil && old.IsDir() || path == "" || os.IsPathSeparator(path[len(path)-1]):
		return nil, f.fail(errors.New("it is a folder"))
	case err == nil && old.Mode().IsRegular() && isInput(old, inputs):
		return nil, inFile(path, optionErrorf("the output would replace an input; choose another name"))
	}
	target, descriptor := resolve(path)
	if old != nil && (descriptor || !old.Mode().IsRegular()) {
		// Appending keeps what the shell's >> has in a file behind /dev/stdout.
		f.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	} else {
		err = f.beginDraft(target, old)
	}
	if err != nil {
		f.Close()
		return nil, f.describe(err)
	}
	f.out = Printable(f.file)
	return f, nil
}

func isInput(output fs.FileInfo, inputs []string) bool {
	for _, input := range inputs {
		var found listing
		_ = found.add([]string{input}, nil) // The reader reports the fault.
		for _, file := range found.files {
			path := file.path
			if path == "-" {
				path = "/dev/stdin"
			}
			if info, err := os.Stat(path); err == nil && os.SameFile(info, output) {
				return true
			}
		}
	}
	return false
}

// resolve follows links, also to a file that does not exist yet. It reports
// whether they lead to one of the process's open descriptors.
func resolve(path string) (target string, descriptor bool) {
	const maxLinks = 40
	for range maxLinks {
		folder, name := filepath.Split(path)
		if real, err := filepath.EvalSymlinks(folder + "."); err == nil {
			folder, _ = filepath.Abs(real)
			path = filepath.Join(folder, name)
		}
		if folder == "/dev/fd" || strings.HasPrefix(folder, "/proc/") && filepath.Base(folder) == "fd" {
			return path, true
		}
		next, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = next; !filepath.IsAbs(next) {
			path = folder + string(filepath.Separator) + next
		}
	}
	return path, false
}

// SameFile reports whether two outputs would end up as one file. Devices may be shared.
func SameFile(a, b string) bool {
	if info, err := os.Stat(a); err == nil && !info.Mode().IsRegular() {
		return false
	}
	a, _ = resolve(a)
	b, _ = resolve(b)
	return a == b
}

func (f *File) beginDraft(target string, old fs.FileInfo) (err error) {
	f.target = target
	mode := fs.FileMode(0o666)
	if old != nil {
		// A rename would get round the file's write protection.
		probe, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		mode = old.Mode().Perm()
		probe.Close()
	}
	if f.file, err = createUnnamed(filepath.Dir(target), mode); err != nil {
		f.draft = f.draftName()
		f.file, err = os.OpenFile(f.draft, os.O_RDWR|os.O_CREATE|os.O_EXCL, mode)
	}
	if err == nil && old != nil {
		_ = f.file.Chmod(mode) // Some file systems have no modes. The draft's is then no wider.
	}
	return err
}

func (f *File) draftName() string {
	return filepath.Join(filepath.Dir(f.target), fmt.Sprintf(".ascfast-%016x", rand.Uint64()))
}

// Write appends to the output. After a failure, the output cannot be committed.
func (f *File) Write(data []byte) (int, error) {
	if err := f.fail(nil); err != nil {
		return 0, err
	}
	n, err := f.out.Write(data)
	return n, f.fail(err)
}

// fail records an error, if it is the first, and returns the first.
func (f *File) fail(err error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err == nil {
		f.err = f.describe(err)
	}
	return f.err
}

func (f *File) describe(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause // The draft's name would only confuse.
	}
	if f.path == "" && f.out != nil {
		return fmt.Errorf("the output cannot be written: %w", err)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return &Error{Path: f.path, Err: fmt.Errorf("cannot be written: %w; create its folder first", err)}
	}
	return &Error{Path: f.path, Err: fmt.Errorf("cannot be written: %w; choose another place", err)}
}

// Commit gives the file its name, and closes it.
func (f *File) Commit() error { return Commit(f) }

// Commit publishes outputs together: none gets its name until all are complete. It closes them, and skips nil.
func Commit(files ...*File) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f == nil })
	for _, f := range files {
		defer f.Close()
	}
	for _, step := range [...]func(*File) error{(*File).settle, (*File).publish} {
		for _, f := range files {
			f.mu.Lock()
			if f.err == nil && f.file != nil {
				f.err = f.describe(step(f))
			}
			err := f.err
			if f.mu.Unlock(); err != nil {
				return err
			}
		}
	}
	return nil
}

// settle does all that may fail for want of room. A network disk reports that only on closing.
func (f *File) settle() error {
	if f.target != "" && f.draft == "" {
		f.draft = f.draftName()
		if err := link(f.file, f.draft); err != nil {
			return err
		}
	}
	return f.file.Close()
}

func (f *File) publish() error {
	if f.target == "" {
		return nil
	}
	err := os.Rename(f.draft, f.target)
	if err == nil {
		f.draft = ""
	}
	return err
}

// Close discards the output, unless it was committed. It may be called beside any other method.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.spool != nil {
		f.spool.Close()
	}
	if f.file != nil {
		f.file.Close()
	}
	if f.draft != "" {
		os.Remove(f.draft)
	}
	if f.draft = ""; f.err == nil {
		f.err = fs.ErrClosed
	}
	return nil
}
