package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/sfnd-dev/sfnd/incremental"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
	"github.com/sfnd-dev/sfnd/internal/atomicfile"
)

// outputs is the folder of --out, which mirrors the source paths.
type outputs struct {
	dir    string
	pathOf func(source string) string // as of the latest refresh

	mu      sync.Mutex
	written map[string]output // by source path
	round   int
}

type output struct {
	path  string
	round int // of the refresh that wrote it
}

// writer returns the function that stores each module's LLVM text in one refresh.
func (o *outputs) writer(snapshot *incremental.Snapshot, given []string) func(*incremental.File, []byte) error {
	if o.dir == "" {
		return func(*incremental.File, []byte) error { return nil }
	}
	if o.round++; o.written == nil {
		o.written = map[string]output{}
	}
	base := mirrorBase(snapshot, given)
	o.pathOf = func(source string) string {
		name := strings.TrimPrefix(source, "sfnd:")
		if !workspace.IsEmbedded(source) {
			name = strings.TrimPrefix(snapshot.Name(source), base)
			name = name[len(filepath.VolumeName(name)):]
		}
		return filepath.Join(o.dir, strings.TrimSuffix(name, workspace.Extension)+".ll")
	}
	return func(file *incremental.File, text []byte) error {
		path := o.pathOf(file.Path)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		if err := atomicfile.Write(path, text); err != nil {
			return err
		}
		o.mu.Lock()
		defer o.mu.Unlock()
		o.written[file.Path] = output{path, o.round}
		return nil
	}
}

// mirrorBase returns the folder that --out stands for: the current one if it
// holds every input, else the nearest that holds the paths given.
func mirrorBase(snapshot *incremental.Snapshot, given []string) string {
	var names []string
	for _, path := range given {
		name, _ := filepath.Abs(path)
		names = append(names, name)
	}
	if len(given) == 0 {
		for _, file := range snapshot.Inputs() {
			if !workspace.IsEmbedded(file.Path) {
				names = append(names, snapshot.Name(file.Path))
			}
		}
	}
	holdsAll := func(dir string) bool {
		for _, name := range names {
			if !workspace.Within(dir, name) {
				return false
			}
		}
		return true
	}
	base, _ := filepath.Abs(".")
	if holdsAll(base) {
		return base
	}
	for base = filepath.Dir(names[0]); !holdsAll(base) && base != filepath.Dir(base); {
		base = filepath.Dir(base)
	}
	return base
}

// removeStale deletes the IR of modules that are gone or now have errors, so that none is mistaken for current.
func (o *outputs) removeStale(delta incremental.Delta) {
	if o.dir == "" {
		return
	}
	for _, source := range delta.Removed {
		if stale, ok := o.written[source]; ok {
			os.Remove(stale.path)
			delete(o.written, source)
		}
	}
	for _, file := range delta.Redone {
		if file.IsSource() && o.written[file.Path].round != o.round {
			os.Remove(o.pathOf(file.Path))
		}
	}
}
