// Package workspace answers where things are: which files are input, which
// capsule a file belongs to, and which file an import names.
//
// A Workspace remembers every folder listing and manifest that it has read, so
// its answers agree with each other. When a file comes or goes, or a manifest
// changes, the caller makes a new one.
package workspace

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// Config says what the input is and where capsules are sought.
type Config struct {
	// Paths are input files, and folders whose every .sfn file is input.
	Paths []string
	// Folders each stand for the workspace or capsule around them, else the files under them.
	Folders []string
	// Runtime adds the embedded runtime to the input.
	Runtime bool
	// Exclude holds globs of files and folders to leave out of the input.
	Exclude []string
	// CapsulePaths are searched for capsules after the project's own.
	CapsulePaths []string
	// Current, if set, is the folder whose project serves files that lie in none.
	Current string
	// Target is a triple, or "" for this machine. It decides which of a runtime's files see each other.
	Target string
	// Linked makes every file use the embedded runtime, as a built program does,
	// even where the workspace has a runtime of its own.
	Linked bool
}

// Workspace is one consistent view of the disk. It is safe for concurrent use.
type Workspace struct {
	config   Config
	embedded fs.FS
	buffers  map[string]string
	observe  func(dir string)
	cache    string   // upstream's capsule cache
	homes    []string // the real folder of each path and folder of the config
	outside  []string // real folders whose capsules belong to whichever project imports them

	mu        sync.Mutex
	listings  map[string]*listing
	places    map[string]*place
	manifests map[string]*Manifest
	sought    map[capsuleQuery]capsuleAnswer
}

// New returns a view in which the embedded runtime lies under EmbeddedRoot, and
// buffers stand in for the files of their paths. It calls observe with each
// folder just before it first relies on what is there.
func New(config Config, embedded fs.FS, buffers map[string]string, observe func(dir string)) *Workspace {
	config.Target = cmp.Or(config.Target, hostTarget())
	w := &Workspace{
		config:    config,
		embedded:  embedded,
		buffers:   maps.Clone(buffers),
		observe:   observe,
		listings:  map[string]*listing{},
		places:    map[string]*place{},
		manifests: map[string]*Manifest{},
		sought:    map[capsuleQuery]capsuleAnswer{},
	}
	for _, path := range slices.Concat(config.Folders, config.Paths) {
		home := Canonical(path)
		if info, err := os.Stat(home); err != nil || !info.IsDir() {
			home = filepath.Dir(home)
		}
		w.homes = append(w.homes, home)
	}
	w.homes = slices.Compact(w.homes)
	for _, dir := range config.CapsulePaths {
		w.outside = append(w.outside, Canonical(dir))
	}
	if home, err := os.UserHomeDir(); err == nil {
		w.cache = Canonical(filepath.Join(home, ".sfn", "cache", "capsules"))
		w.outside = append(w.outside, w.cache)
	}
	return w
}

// Target returns the active triple.
func (w *Workspace) Target() string { return w.config.Target }

func hostTarget() string {
	processor := cmp.Or(map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH], runtime.GOARCH)
	system := cmp.Or(map[string]string{"darwin": "apple-darwin", "windows": "pc-windows-msvc"}[runtime.GOOS], "unknown-linux-gnu")
	return processor + "-" + system
}

// ManifestAt returns the manifest or lock file of a path, with all its findings, or nil.
func (w *Workspace) ManifestAt(path string) *Manifest {
	w.mu.Lock()
	defer w.mu.Unlock()
	if parent(path) == "" {
		return nil
	}
	w.nearestProject(w.place(parent(path)))
	return w.manifest(parent(path), filepath.Base(path))
}

// KnowsFolder reports whether path is a folder or a link that an answer may depend on.
func (w *Workspace) KnowsFolder(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	above := w.listings[parent(path)]
	return w.listings[path] != nil || above != nil && above.entries[filepath.Base(path)] != 0
}

// Listed reports whether an answer so far depends on what a folder holds.
func (w *Workspace) Listed(dir string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.listings[dir] != nil
}
