package workspace

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// Inputs is what the config asks to be reported on.
type Inputs struct {
	Sources []Input
	// Helpers are the other sources under a capsule's tests/. Each is input only if an input imports it.
	Helpers []Input
	// Manifests are those of the sources' capsules and workspaces, with their lock files.
	Manifests []*Manifest
	// Unreadable holds a finding for each folder that could not be listed.
	Unreadable map[string]diagnostics.Diagnostic
}

// Input is a source file.
type Input struct {
	Path string
	// Name is the path by which the file was reached, which may go through links.
	Name string
}

// A walker gathers inputs, and visits each real folder and file once.
type walker struct {
	*Workspace
	Inputs
	seen    map[string]bool
	workDir string
}

// A walk is the state that changes as a walker descends.
type walk struct {
	root      string // the name that globs may be relative to
	inCapsule bool
	inTests   bool
}

// Inputs walks the paths and folders of the config.
func (w *Workspace) Inputs() Inputs {
	w.mu.Lock()
	defer w.mu.Unlock()
	k := &walker{Workspace: w, seen: map[string]bool{}, workDir: absolute(".")}
	k.Unreadable = map[string]diagnostics.Diagnostic{}
	if w.config.Runtime {
		k.capsule(w.embeddedRuntime(), EmbeddedRoot)
	}
	for _, name := range w.config.Paths {
		k.path(absolute(name))
	}
	for _, name := range w.config.Folders {
		k.folder(absolute(name))
	}
	return k.Inputs
}

func (k *walker) path(name string) {
	resolved := Canonical(name)
	if info, err := os.Stat(resolved); err == nil && info.IsDir() {
		k.addManifests(k.place(resolved))
		k.descend(resolved, name, walk{root: name})
	} else if found, ok := k.locate(resolved); ok && IsManifest(found) {
		k.addManifests(k.place(parent(found)))
	} else if ok && !k.excluded(name, filepath.Dir(name)) {
		k.addSource(Input{found, name})
	}
}

func (k *walker) folder(name string) {
	dir := Canonical(name)
	at := k.place(dir)
	nameOf := func(c *Capsule) string {
		if reached := filepath.Join(name, relative(dir, c.Dir)); Canonical(reached) == c.Dir {
			return reached
		}
		return c.Dir
	}
	capsule, project := at.nearestCapsule(), k.nearestProject(at)
	k.addManifests(at)
	if capsule != nil && (project == nil || project.Dir != capsule.Dir) {
		k.capsule(capsule, nameOf(capsule))
		return
	}
	holdsMember := false
	if project != nil {
		for _, member := range project.Members {
			k.capsule(member, nameOf(member))
			holdsMember = holdsMember || Within(dir, member.Dir)
		}
	}
	if capsule == nil && !holdsMember {
		k.descend(dir, name, walk{root: name})
	}
}

func (k *walker) capsule(c *Capsule, name string) {
	if !k.excluded(name, k.workDir) {
		k.addManifests(k.place(c.Dir))
		k.descend(c.Dir, name, walk{root: name, inCapsule: true})
	}
}

func (k *walker) descend(dir, name string, state walk) {
	if k.seen[dir] {
		return
	}
	k.seen[dir] = true
	in := k.list(dir)
	if in.err != nil && !isAbsent(in.err) {
		k.Unreadable[dir] = *unreadable("folder", in.err)
	}
	// Links come last, so that a file is named by its own path where that is input too.
	names := slices.Sorted(maps.Keys(in.entries))
	slices.SortStableFunc(names, func(a, b string) int { return int(in.entries[a]&os.ModeSymlink) - int(in.entries[b]&os.ModeSymlink) })
	for _, entry := range names {
		if IsIgnored(entry) {
			continue
		}
		found, isDir, ok := k.follow(in, entry)
		if !ok || !isDir && !IsSource(entry) {
			continue
		}
		input := Input{found, found}
		if name != dir || in.entries[entry]&os.ModeSymlink != 0 {
			input.Name = join(name, entry)
		}
		switch {
		case k.excluded(input.Name, state.root):
		case isDir && state.inCapsule && k.hasManifest(found):
		case isDir:
			inner := state
			inner.inTests = state.inTests || state.inCapsule && entry == "tests"
			k.descend(found, input.Name, inner)
		case state.inTests && !strings.HasSuffix(entry, "_test"+Extension):
			k.Helpers = append(k.Helpers, input)
		default:
			k.addSource(input)
		}
	}
}

func (k *walker) hasManifest(dir string) bool {
	entries := k.list(dir).entries
	_, capsule := entries[capsuleManifest]
	_, project := entries[workspaceManifest]
	return capsule || project
}

func (k *walker) addSource(input Input) {
	if !k.seen[input.Path] {
		k.seen[input.Path] = true
		k.Sources = append(k.Sources, input)
		k.addManifests(k.place(parent(input.Path)))
	}
}

func (k *walker) addManifests(at *place) {
	if c := at.nearestCapsule(); c != nil && !k.seen[c.Manifest.Path] {
		k.addManifest(c.Manifest, k.manifest(c.Dir, capsuleLock))
	}
	if p := k.nearestProject(at); p != nil && !k.seen[p.Manifest.Path] {
		k.addManifest(p.Manifest, k.manifest(p.Dir, workspaceLock))
	}
}

func (k *walker) addManifest(manifest, lock *Manifest) {
	k.seen[manifest.Path] = true
	k.Manifests = append(k.Manifests, manifest)
	if lock != nil {
		k.Manifests = append(k.Manifests, lock)
	}
}

// excluded matches each glob against the path from the current folder and from the walk's root.
func (k *walker) excluded(name, root string) bool {
	return slices.ContainsFunc(k.config.Exclude, func(glob string) bool {
		glob = filepath.ToSlash(glob)
		if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
			return covers("**/"+glob, relative(root, name)) || covers(glob, relative(k.workDir, name))
		}
		return covers(glob, relative(k.workDir, name)) || covers(glob, relative(root, name)) || covers(glob, filepath.ToSlash(name))
	})
}

// covers reports whether a glob matches a slash-separated path or a folder above it.
func covers(glob, name string) bool {
	matched, _ := doublestar.Match(path.Clean(glob)+"{,/**}", name)
	return matched
}

// IsIgnored reports whether a walk passes over a file or folder of this name:
// version control, editors' lock files and package managers' downloads.
func IsIgnored(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

func absolute(name string) string {
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}
