package dataio

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const deltaLog = "_delta_log"

// deltaAction is a line of a commit in the log of a Delta table.
type deltaAction struct {
	Add, Remove *deltaFile
	MetaData    *struct {
		PartitionColumns []string
		Configuration    map[string]string
	}
}

type deltaFile struct {
	Path            string
	PartitionValues map[string]string
	DeletionVector  *struct{}
}

// deltaTable is the state of a table after some commits.
type deltaTable struct {
	files      map[string]*deltaFile
	partitions []string
}

func deltaError(cause string) error {
	return fmt.Errorf("the folder is a Delta table %s, which is not read; export it as Parquet", cause)
}

// addDelta lists the files that a Delta table has now, by replaying its log.
func (l *listing) addDelta(folder string, keys []partitionKey) error {
	entries, err := os.ReadDir(filepath.Join(folder, deltaLog))
	if err != nil {
		return err
	}
	table, version := deltaTable{files: map[string]*deltaFile{}}, 0
	for _, entry := range entries {
		number, kind, _ := strings.Cut(entry.Name(), ".")
		if len(number) != 20 || kind != "json" {
			continue
		}
		if number != fmt.Sprintf("%020d", version) {
			version = 0
			break
		}
		if err := table.replay(filepath.Join(folder, deltaLog, entry.Name())); err != nil {
			return err
		}
		version++
	}
	if version == 0 {
		return deltaError("whose log lacks some of its commits")
	}
	names := slices.Sorted(maps.Keys(table.files))
	sortNaturally(names)
	for _, name := range names {
		file, all := table.files[name], slices.Clip(keys)
		if file.DeletionVector != nil {
			return deltaError("with deletion vectors")
		}
		if !filepath.IsLocal(name) || strings.Contains(name, ":/") {
			return deltaError("with files outside the folder")
		}
		for _, column := range table.partitions {
			all = append(all, partitionKey{column, file.PartitionValues[column]})
		}
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return deltaError("whose log lists a folder")
		}
		if err := l.add([]string{path}, all); err != nil {
			return err
		}
	}
	return nil
}

func (t *deltaTable) replay(commit string) error {
	file, err := os.Open(commit)
	if err != nil {
		return err
	}
	defer file.Close()
	var added []*deltaFile
	for decoder := json.NewDecoder(file); ; {
		var action deltaAction
		switch err := decoder.Decode(&action); {
		case errors.Is(err, io.EOF):
			// A commit may remove a file and add it again, in either order.
			for _, file := range added {
				t.files[unescape(file.Path)] = file
			}
			return nil
		case err != nil:
			return inFile(commit, fmt.Errorf("the log of the Delta table is damaged (%w); copy it again", err))
		case action.Add != nil:
			added = append(added, action.Add)
		case action.Remove != nil:
			delete(t.files, unescape(action.Remove.Path))
		case action.MetaData != nil:
			if mode := action.MetaData.Configuration["delta.columnMapping.mode"]; mode != "" && mode != "none" {
				return deltaError("with column mapping")
			}
			t.partitions = action.MetaData.PartitionColumns
		}
	}
}
