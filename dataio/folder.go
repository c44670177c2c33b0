package dataio

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// listing is the files that some paths stand for.
type listing struct {
	files []listed
	bytes int64
	// hasStream says that the size of some input is unknown.
	hasStream bool
}

type listed struct {
	path string
	keys []partitionKey
}

// partitionKey is a column that a folder named key=value gives to all rows below it.
type partitionKey struct{ name, value string }

// add lists files, and the files of folders in natural order. keys are those of the folders above.
func (l *listing) add(paths []string, keys []partitionKey) error {
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case path == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular():
			l.files, l.hasStream = append(l.files, listed{path: path}), true
		case errors.Is(err, fs.ErrNotExist):
			return inFile(path, fmt.Errorf("%w; check the path", errors.Unwrap(err)))
		case err != nil:
			return inFile(path, err)
		case info.IsDir():
			before := len(l.files)
			if err = l.addFolder(path, keys); err == nil && len(l.files) == before {
				err = errors.New("the folder has no files")
			}
			if err != nil {
				return inFile(path, err)
			}
		default:
			l.files, l.bytes = append(l.files, listed{path, keys}), l.bytes+info.Size()
		}
	}
	return nil
}

// addFolder skips hidden files and those that begin with an underscore, such as Spark's _SUCCESS.
func (l *listing) addFolder(folder string, keys []partitionKey) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == deltaLog:
			return l.addDelta(folder, keys)
		case name == ".hoodie":
			return errors.New("the folder is a Hudi table, whose old files would be read too; export it as Parquet")
		case strings.HasSuffix(name, ".metadata.json") || name == "metadata" && isIceberg(filepath.Join(folder, name)):
			return errors.New("the folder is an Iceberg table, whose old files would be read too; export it as Parquet")
		case name[0] != '.' && (name[0] != '_' || strings.Contains(name, "=")):
			names = append(names, name)
		}
	}
	sortNaturally(names)
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, failure := os.Stat(path); failure == nil && info.IsDir() {
			err = inFile(path, l.addFolder(path, withKey(keys, name)))
		} else {
			err = l.add([]string{path}, keys)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isIceberg(metadata string) bool {
	entries, _ := os.ReadDir(metadata)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return strings.HasSuffix(entry.Name(), ".metadata.json") })
}

// withKey adds the key in a folder's name, as Hive spells it, if it has one.
func withKey(keys []partitionKey, folder string) []partitionKey {
	name, value, found := strings.Cut(folder, "=")
	if !found || name == "" {
		return keys
	}
	if value == "__HIVE_DEFAULT_PARTITION__" {
		value = ""
	}
	return append(slices.Clip(keys), partitionKey{unescape(name), unescape(value)})
}

func unescape(escaped string) string {
	if plain, err := url.PathUnescape(escaped); err == nil {
		return plain
	}
	return escaped
}

// keysBeside returns the file's keys that are not among its own columns.
func (o *origin) keysBeside(names []string) []partitionKey {
	return slices.DeleteFunc(slices.Clone(o.keys), func(key partitionKey) bool { return slices.Contains(names, key.name) })
}

func sortNaturally(names []string) {
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(padNumbers(a), padNumbers(b)) })
}

// padNumbers makes part-2 sort before part-10.
func padNumbers(name string) string {
	var padded strings.Builder
	for name != "" {
		digits := len(name) - len(strings.TrimLeft(name, "0123456789"))
		if digits > 0 {
			padded.WriteString(strings.Repeat("0", max(0, 20-digits)))
		}
		padded.WriteString(name[:max(1, digits)])
		name = name[max(1, digits):]
	}
	return padded.String()
}
