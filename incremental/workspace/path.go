package workspace

import (
	"path"
	"path/filepath"
	"strings"
)

// A file is known by one path: its absolute path with no links in it, a path
// under EmbeddedRoot, or, for a buffer that has no file, any other name.

// EmbeddedRoot is the folder of the runtime that is built into sfnd.
const EmbeddedRoot = "sfnd:runtime"

// Extension ends the name of every source file.
const Extension = ".sfn"

// Canonical returns the one path of a file on disk, which need not exist yet.
func Canonical(name string) string {
	if IsEmbedded(name) {
		return name
	}
	abs, err := filepath.Abs(name)
	if err != nil {
		return name
	}
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(Canonical(parent), filepath.Base(abs))
	}
	return abs
}

// IsEmbedded reports whether a path lies in the embedded runtime.
func IsEmbedded(name string) bool { return Within(EmbeddedRoot, name) }

// IsSource reports whether a path has the name of a source file.
func IsSource(name string) bool { return strings.HasSuffix(name, Extension) }

// IsManifest reports whether a path has the name of a manifest or a lock file.
func IsManifest(name string) bool {
	switch filepath.Base(name) {
	case capsuleManifest, workspaceManifest, capsuleLock, workspaceLock:
		return true
	}
	return false
}

// Within reports whether name is dir or lies under it. Both must be clean.
func Within(dir, name string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || isSeparator(rest[0]) || dir != "" && isSeparator(dir[len(dir)-1]))
}

func isSeparator(c byte) bool { return c == '/' || c == filepath.Separator }

// join appends a slash-separated path. Embedded paths keep slashes on every system.
func join(dir, rest string) string {
	if IsEmbedded(dir) {
		return path.Join(dir, rest)
	}
	return filepath.Join(dir, rest)
}

// parent returns the folder that holds name, or "" if there is none.
func parent(name string) string {
	switch {
	case IsEmbedded(name) && name != EmbeddedRoot:
		return path.Dir(name)
	case filepath.IsAbs(name) && filepath.Dir(name) != name:
		return filepath.Dir(name)
	}
	return ""
}

// relative returns the slash-separated way from dir to name, or name if there is none.
func relative(dir, name string) string {
	if rel, err := filepath.Rel(dir, name); err == nil {
		name = rel
	}
	return filepath.ToSlash(name)
}

// inEmbedded turns a path under EmbeddedRoot into a name of the embedded file system.
func inEmbedded(name string) string { return path.Clean("." + name[len(EmbeddedRoot):]) }
