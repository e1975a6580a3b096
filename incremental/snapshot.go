package incremental

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// Snapshot gives the same answers until it is released. It is safe for concurrent use.
type Snapshot struct{ e *Engine }

// Release lets queued changes take effect. Nothing from the snapshot may be used after it.
func (s *Snapshot) Release() { s.e.world.RUnlock() }

// Workspace answers about capsules, manifests and import paths.
func (s *Snapshot) Workspace() *workspace.Workspace { return s.e.workspace }

// File returns a source file, which it loads with its imports if need be, or nil if there is none.
func (s *Snapshot) File(path string) *File {
	if workspace.IsManifest(path) || !s.e.exists(path) {
		return nil
	}
	files, _ := s.e.load([]string{path}, s.e.plainRun())
	return files[0]
}

func (e *Engine) exists(path string) bool {
	_, open := e.buffers[path]
	return open || e.workspace.Exists(path)
}

func notFound(path string) error { return fmt.Errorf("%s: %w", path, fs.ErrNotExist) }

func (s *Snapshot) inputSet() *inputSet {
	set, _ := s.e.inputSet(s.e.plainRun())
	return set
}

// Inputs loads and returns the source files that are reported on, buffers included, sorted by path.
// The caller must not change the slice.
func (s *Snapshot) Inputs() []*File { return s.inputSet().sources }

// Reported is Inputs with their manifests, and any folder that could not be read.
func (s *Snapshot) Reported() []*File { return s.inputSet().all }

// Name returns the path by which an input was reached, which may go through links.
func (s *Snapshot) Name(path string) string {
	if name, ok := s.inputSet().names[path]; ok {
		return name
	}
	return path
}

// Text returns the text that findings about a path refer to.
func (s *Snapshot) Text(path string) string {
	if manifest := s.e.manifestAt(path); manifest != nil {
		return manifest.Content
	}
	if f := s.File(path); f != nil {
		return f.Text
	}
	return ""
}

// Closure returns files and all that they import, dependencies first: the order of module initialisers.
func (s *Snapshot) Closure(files ...*File) []*File { return closure(files) }

// Importers returns the inputs that import a file.
func (s *Snapshot) Importers(f *File) []*File {
	return slices.DeleteFunc(slices.Clone(s.Inputs()), func(input *File) bool { return !slices.Contains(input.imports, f) })
}

// Runtime returns the modules of the embedded runtime that programs for the target are linked with.
func (s *Snapshot) Runtime() []*File {
	ws := s.e.workspace
	return closure(s.runtimeFiles(ws.Embedded(), ws.Target()))
}

// runtimeFiles loads the prelude, namespaces and listed sources of a runtime.
func (s *Snapshot) runtimeFiles(runtime *workspace.Capsule, targets ...string) []*File {
	ws := s.e.workspace
	paths := slices.AppendSeq([]string{runtime.Prelude}, maps.Values(ws.Namespaces(runtime)))
	for _, target := range targets {
		paths = append(paths, runtime.Sources(target)...)
	}
	slices.Sort(paths)
	files, _ := s.e.load(slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return !ws.Exists(path) }), s.e.plainRun())
	return files
}
