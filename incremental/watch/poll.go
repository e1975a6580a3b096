package watch

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// coarsestTick is the longest step of any file system's clock. A file that is
// younger can be written again without its time changing.
const coarsestTick = 2 * time.Second

// A snapshot is what a polled folder held, by name.
type snapshot map[string]stamp

type stamp struct {
	mode     fs.FileMode
	size     int64
	modified int64
	recent   bool
}

func (w *Watcher) scan(dir string) snapshot {
	found := snapshot{}
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed holds nothing
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			found[entry.Name()] = stamp{mode: entry.Type()}
		} else if w.relevant(entry.Name()) {
			if info, err := entry.Info(); err == nil {
				found[entry.Name()] = stamp{info.Mode(), info.Size(), info.ModTime().UnixNano(), time.Since(info.ModTime()).Abs() < coarsestTick}
			}
		}
	}
	return found
}

// poll returns the paths in polled folders that may differ since the last look.
func (w *Watcher) poll() []string {
	w.mu.Lock()
	dirs := slices.Collect(maps.Keys(w.polled))
	w.mu.Unlock()

	var changed []string
	for _, dir := range dirs {
		now := w.scan(dir)
		w.mu.Lock()
		before := w.polled[dir]
		if before != nil {
			w.polled[dir] = now
		}
		w.mu.Unlock()
		for name, was := range before {
			if is, present := now[name]; !present || is != was || was.recent {
				changed = append(changed, filepath.Join(dir, name))
			}
		}
		for name := range now {
			if _, known := before[name]; !known {
				changed = append(changed, filepath.Join(dir, name))
			}
		}
	}
	return changed
}
