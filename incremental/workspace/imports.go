package workspace

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

const runtimePrefix = "runtime/"

// Resolution is where an import leads.
type Resolution struct {
	// Path is the imported file, or "" if there is none.
	Path string
	// Problem and Hint say why there is none.
	Problem, Hint string
	// Short marks a one-word path such as "http" that stands for sfn/http. Its
	// names mean the builtins first, and the capsule need not be there.
	Short bool
}

// Resolve finds the file that an import in the file from names.
func (w *Workspace) Resolve(from, importPath string) Resolution {
	w.mu.Lock()
	defer w.mu.Unlock()
	dir := parent(from)
	at := w.place(dir)
	found := w.resolve(at, dir, importPath)
	if c := at.nearestCapsule(); c != nil && c.replaces(found.Path) {
		// A platform file may import the file that it replaces.
		if replacement := c.target(c.TargetOf(from, w.config.Target)).replaced[found.Path]; replacement != from {
			found.Path = cmp.Or(replacement, found.Path)
		}
	}
	return found
}

func (w *Workspace) resolve(at *place, dir, importPath string) Resolution {
	if isRelative(importPath) {
		if dir == "" {
			return Resolution{Problem: fmt.Sprintf("cannot find `%s` from a file that has no folder", importPath), Hint: "save the file first"}
		}
		return w.module(dir, importPath, importPath)
	}
	if !fs.ValidPath(importPath) || importPath == "." {
		return Resolution{Problem: fmt.Sprintf("`%s` is no import path", importPath), Hint: "start it with `./`, `../` or a capsule's name"}
	}
	s := w.scope(at)
	if rest, ok := strings.CutPrefix(importPath, runtimePrefix); ok {
		for _, runtime := range []*Capsule{w.runtimeOf(s), w.embeddedRuntime(), cmp.Or(s.runtime, w.embeddedRuntime())} {
			if found := w.module(runtime.Dir, rest, importPath); found.Path != "" {
				return found
			}
		}
		return Resolution{Problem: fmt.Sprintf("the runtime has no module `%s`", rest)}
	}
	for name := importPath; name != "."; name = path.Dir(name) {
		if c := w.findCapsule(s, name).capsule; c != nil {
			return w.inCapsule(c, strings.TrimPrefix(importPath, name), importPath)
		}
	}
	parts := strings.SplitN(importPath, "/", 3)
	name := fullName(strings.Join(parts[:min(2, len(parts))], "/"))
	found := Resolution{Problem: fmt.Sprintf("cannot find the capsule `%s`", name), Hint: w.whereSought(s, name)}
	if c := w.findCapsule(s, name).capsule; c != nil {
		found = w.inCapsule(c, "", importPath)
	}
	found.Short = len(parts) == 1
	return found
}

func isRelative(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return first == "." || first == ".."
}

func (w *Workspace) inCapsule(c *Capsule, rest, importPath string) Resolution {
	if rest != "" {
		return w.module(join(c.Dir, "src"), rest[1:], importPath)
	}
	for _, candidate := range []string{join(c.Dir, "src/mod.sfn"), c.Entry} {
		if found, ok := w.locate(candidate); ok {
			return Resolution{Path: found}
		}
	}
	return Resolution{Problem: fmt.Sprintf("the capsule `%s` has no src/mod.sfn", importPath), Hint: "it is in " + c.Dir}
}

// module tries <rest>.sfn, then <rest>/mod.sfn.
func (w *Workspace) module(dir, rest, importPath string) Resolution {
	base := join(dir, rest)
	if found, ok := w.locate(base + Extension); ok {
		return Resolution{Path: found}
	}
	if found, ok := w.locate(join(base, "mod.sfn")); ok {
		return Resolution{Path: found}
	}
	hint := fmt.Sprintf("there is no %[1]s.sfn and no %[1]s/mod.sfn", rest)
	if IsSource(rest) {
		hint = "leave `.sfn` out of an import path"
	}
	return Resolution{Problem: fmt.Sprintf("cannot find the module `%s`", importPath), Hint: hint}
}

// ImportPath returns what the file from writes to import the file to. Neither need exist yet.
func (w *Workspace) ImportPath(from, to string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	module := func(dir string) string {
		return strings.TrimSuffix(strings.TrimSuffix("/"+relative(dir, to), "/mod.sfn"), Extension)
	}
	source := w.place(parent(from))
	if c := w.place(parent(to)).nearestCapsule(); c != nil && c != source.nearestCapsule() {
		src := join(c.Dir, "src")
		switch {
		case c.Kind == Runtime:
			return "runtime" + module(c.Dir)
		case Within(src, to) && w.findCapsule(w.scope(source), c.Name).capsule == c:
			return c.Name + module(src)
		}
	}
	way := strings.TrimSuffix(relative(parent(from), to), Extension)
	if folder, ok := strings.CutSuffix(way, "/mod"); ok && path.Base(folder) != ".." {
		if _, shadowed := w.locate(join(parent(from), folder+Extension)); !shadowed {
			way = folder
		}
	}
	if isRelative(way) {
		return way
	}
	return "./" + way
}
