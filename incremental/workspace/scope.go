package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// SailfinVersion is the version of the language that sfnd follows.
const SailfinVersion = "0.10.4"

// A scope is where a folder's imports look for capsules, nearest first.
type scope struct {
	capsules []*Capsule
	projects []*Project
	roots    []string // each may hold a capsules/ folder
	runtime  *Capsule // the project's own, if any
}

// Context is what the manifests say about one source file.
type Context struct {
	// Capsule is the capsule that holds the file, or nil.
	Capsule *Capsule
	// Name tells the module from every other of a program, wherever the project lies on disk.
	Name string
	// Prelude is the runtime whose prelude is in scope.
	Prelude *Capsule
	// Builtins is the runtime that declares the builtins: the embedded one, or a checkout of it.
	Builtins *Capsule
	// OwnRuntime is the project's own runtime, unless it has none or that is a checkout of sfnd's.
	OwnRuntime *Capsule
	// UnknownBuiltins says that the code may use builtins that sfnd does not know.
	UnknownBuiltins bool
}

// Context returns what the manifests say about a source file.
func (w *Workspace) Context(path string) Context {
	w.mu.Lock()
	defer w.mu.Unlock()
	at := w.place(parent(path))
	s, embedded := w.scope(at), w.embeddedRuntime()
	c := Context{Capsule: at.nearestCapsule(), Prelude: w.runtimeOf(s), Builtins: embedded}
	if c.Prelude.Name == embedded.Name {
		c.Builtins = c.Prelude
	}
	if s.runtime != nil && s.runtime.Name != embedded.Name {
		c.OwnRuntime = s.runtime
	}
	c.Name = w.moduleName(c.Capsule, path)
	c.UnknownBuiltins = c.OwnRuntime != nil || s.pinsNewerToolchain()
	return c
}

// Embedded returns the capsule of the embedded runtime.
func (w *Workspace) Embedded() *Capsule {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.embeddedRuntime()
}

func (w *Workspace) embeddedRuntime() *Capsule { return w.place(EmbeddedRoot).capsule }

func (w *Workspace) runtimeOf(s *scope) *Capsule {
	if s.runtime == nil || w.config.Linked {
		return w.embeddedRuntime()
	}
	return s.runtime
}

func (w *Workspace) moduleName(c *Capsule, path string) string {
	path = strings.TrimSuffix(path, Extension)
	switch {
	case c != nil && c.Kind == Runtime && c.Name == w.embeddedRuntime().Name:
		return "runtime/" + relative(c.Dir, path)
	case c != nil:
		return cmp.Or(c.Name, filepath.Base(c.Dir)) + "/" + relative(c.Dir, path)
	case len(w.homes) > 0:
		return relative(w.homes[0], path)
	}
	return filepath.ToSlash(path)
}

func (w *Workspace) scope(at *place) *scope {
	if at == nil {
		return w.homeScope()
	}
	if at.scope != nil {
		return at.scope
	}
	s := &scope{}
	if w.isBorrowed(at.dir) {
		// The importing project decides a dependency's versions and its prelude.
		s = w.homeScope()
	}
	w.widen(s, at)
	if s.capsules == nil && s.projects == nil && w.config.Current != "" {
		w.widen(s, w.place(Canonical(w.config.Current)))
	}
	at.scope = s
	return s
}

func (w *Workspace) homeScope() *scope {
	s := &scope{}
	for _, home := range w.homes {
		w.widen(s, w.place(home))
	}
	if s.runtime == nil {
		s.runtime = w.embeddedRuntime()
	}
	return s
}

// isBorrowed reports whether a folder lies in the cache or on a capsule path, and not in the input.
func (w *Workspace) isBorrowed(dir string) bool {
	holds := func(root string) bool { return Within(root, dir) }
	index := slices.IndexFunc(w.outside, holds)
	return index >= 0 && !slices.ContainsFunc(w.homes, func(home string) bool { return holds(home) && Within(w.outside[index], home) })
}

func (w *Workspace) widen(s *scope, from *place) {
	candidates := len(s.capsules)
	for p := from; p != nil; p = p.above {
		if p.capsule != nil {
			s.capsules = append(s.capsules, p.capsule)
		}
		if p.capsule != nil || p.hasProject {
			s.roots = append(s.roots, p.dir)
		}
	}
	if len(s.roots) == 0 {
		s.roots = append(s.roots, from.dir)
		s.roots = append(s.roots, w.homes...)
	}
	s.runtime = cmp.Or(s.runtime, firstRuntime(s.capsules[candidates:]))
	if project := w.nearestProject(from); project != nil {
		s.projects, s.runtime = append(s.projects, project), cmp.Or(s.runtime, project.runtime)
	}
}

func (s *scope) pinsNewerToolchain() bool {
	pin := ""
	for _, capsule := range s.capsules {
		pin = cmp.Or(pin, capsule.toolchain)
	}
	for _, project := range s.projects {
		pin = cmp.Or(pin, project.toolchain)
	}
	if pin == "" {
		return false
	}
	version, err := semver.NewVersion(strings.TrimLeft(pin, "^~>= "))
	return err == nil && version.GreaterThan(semver.MustParse(SailfinVersion))
}

// Namespaces returns the file of each namespace, such as `fs`, that a runtime declares.
func (w *Workspace) Namespaces(runtime *Capsule) map[string]string {
	w.mu.Lock()
	defer w.mu.Unlock()
	files := map[string]string{}
	in := w.list(join(runtime.Dir, "sfn/namespaces"))
	for entry := range in.entries {
		if name, ok := strings.CutSuffix(entry, Extension); ok && !IsIgnored(entry) {
			files[name] = join(in.dir, entry)
		}
	}
	return files
}
