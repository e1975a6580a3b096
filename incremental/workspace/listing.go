package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// A listing is what one folder holds. A file exists only under the name that
// its folder lists, so letter case matters on every file system.
type listing struct {
	dir     string // with no links in it
	entries map[string]fs.FileMode
	err     error
}

func (w *Workspace) list(dir string) *listing {
	if known := w.listings[dir]; known != nil {
		return known
	}
	var found *listing
	if resolved := w.realFolder(dir); resolved != dir {
		found = w.list(resolved)
	} else {
		found = w.readListing(dir)
	}
	w.listings[dir] = found
	return found
}

// realFolder is Canonical, with no system call for a plain folder that the listing above it shows.
func (w *Workspace) realFolder(dir string) string {
	if above := w.listings[parent(dir)]; above != nil && above.entries[filepath.Base(dir)].IsDir() {
		return child(above.dir, filepath.Base(dir))
	}
	return Canonical(dir)
}

// lacks reports whether a folder that has been listed holds nothing of this name.
func (w *Workspace) lacks(dir, name string) bool {
	in := w.listings[dir]
	if in == nil || in.err != nil {
		return false
	}
	_, listed := in.entries[name]
	return !listed
}

func (w *Workspace) readListing(dir string) *listing {
	found := &listing{dir: dir, entries: map[string]fs.FileMode{}}
	var entries []fs.DirEntry
	if IsEmbedded(dir) {
		entries, found.err = fs.ReadDir(w.embedded, inEmbedded(dir))
	} else {
		w.observe(dir)
		entries, found.err = os.ReadDir(dir)
	}
	if isAbsent(found.err) && parent(dir) != "" {
		w.list(parent(dir)) // where the folder would appear
	}
	for _, entry := range entries {
		found.entries[entry.Name()] = entry.Type()
	}
	for path := range w.buffers {
		name := filepath.Base(path)
		if _, listed := found.entries[name]; !listed && parent(path) == dir {
			found.entries[name] = 0
		}
	}
	return found
}

// follow returns the real path of an entry and whether it is a folder. It
// reports false for a missing entry and for a link that leads nowhere.
func (w *Workspace) follow(in *listing, name string) (path string, isDir, ok bool) {
	mode, ok := in.entries[name]
	if !ok {
		return "", false, false
	}
	path = child(in.dir, name)
	if mode&fs.ModeSymlink == 0 {
		return path, mode.IsDir(), true
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", false, false
	}
	path = Canonical(path)
	if !info.IsDir() {
		w.list(parent(path)) // where edits to it show
	}
	return path, info.IsDir(), true
}

// locate returns the one path of the file at path, if there is such a file.
func (w *Workspace) locate(path string) (string, bool) {
	dir := parent(path)
	if dir == "" {
		return "", false
	}
	found, isDir, ok := w.follow(w.list(dir), filepath.Base(path))
	return found, ok && !isDir
}

// Exists reports whether path is the one path of a file on disk or in the
// embedded runtime, or of a buffer that would be saved there.
func (w *Workspace) Exists(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	found, ok := w.locate(path)
	_, buffered := w.buffers[path]
	return ok && found == path || buffered && parent(path) != ""
}

// MissesFolder reports whether this view found a folder above path to be absent.
func (w *Workspace) MissesFolder(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for dir := parent(path); dir != ""; dir = parent(dir) {
		if in := w.listings[dir]; in != nil && isAbsent(in.err) || w.lacks(parent(dir), filepath.Base(dir)) {
			return true
		}
	}
	return false
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
