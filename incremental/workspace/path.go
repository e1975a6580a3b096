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

// child is join for the name of one entry of a folder, which needs no cleaning.
func child(dir, name string) string {
	switch {
	case IsEmbedded(dir):
		return dir + "/" + name
	case isSeparator(dir[len(dir)-1]):
		return dir + name
	}
	return dir + string(filepath.Separator) + name
}

// parent returns the folder that holds a clean path, or "" if there is none.
func parent(name string) string {
	dir, base := filepath.Split(name)
	switch {
	case base == "" || dir == "" || !filepath.IsAbs(name) && !IsEmbedded(name):
		return ""
	case len(dir) == len(filepath.VolumeName(dir))+1:
		return dir // a root keeps its separator
	}
	return dir[:len(dir)-1]
}

// relative returns the slash-separated way from dir to name, or name if there is none.
func relative(dir, name string) string {
	if len(name) > len(dir) && Within(dir, name) {
		return strings.TrimPrefix(filepath.ToSlash(name[len(dir):]), "/")
	}
	if rel, err := filepath.Rel(dir, name); err == nil {
		name = rel
	}
	return filepath.ToSlash(name)
}

// inEmbedded turns a path under EmbeddedRoot into a name of the embedded file system.
func inEmbedded(name string) string { return path.Clean("." + name[len(EmbeddedRoot):]) }
