package workspace

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
)

// Project is a folder with a workspace.toml.
type Project struct {
	Manifest *Manifest
	Dir      string
	Members  []*Capsule
	// DefaultMembers are built when no capsule is named: `default-members`, else all.
	DefaultMembers []*Capsule

	named        map[string]*Capsule // the first member of each name
	runtime      *Capsule            // the first member that is one
	toolchain    string
	dependencies map[string]string
}

// A place is a folder, with the manifests in it and above it.
type place struct {
	dir     string
	above   *place
	capsule *Capsule // whose manifest is in this very folder
	// hasProject is known at once; the project itself is read on demand, since it reads its members' places.
	hasProject bool
	project    *Project
	scope      *scope
}

func (w *Workspace) place(dir string) *place {
	if dir == "" {
		return nil
	}
	if known := w.places[dir]; known != nil {
		return known
	}
	p := &place{dir: dir, capsule: w.readCapsule(dir), hasProject: w.manifest(dir, workspaceManifest) != nil}
	if !p.hasProject {
		p.above = w.place(parent(dir))
	}
	w.places[dir] = p
	return p
}

// nearestCapsule returns the capsule of this folder or of the nearest above it.
func (p *place) nearestCapsule() *Capsule {
	for ; p != nil; p = p.above {
		if p.capsule != nil {
			return p.capsule
		}
	}
	return nil
}

// nearestProject returns the workspace of this folder or of the nearest above it.
func (w *Workspace) nearestProject(p *place) *Project {
	for p != nil && !p.hasProject {
		p = p.above
	}
	if p == nil {
		return nil
	}
	if p.project == nil {
		p.project = w.readProject(p)
	}
	return p.project
}

// Around returns the nearest capsule and workspace at or above a real folder. Either may be nil.
func (w *Workspace) Around(dir string) (*Capsule, *Project) {
	w.mu.Lock()
	defer w.mu.Unlock()
	p := w.place(dir)
	return p.nearestCapsule(), w.nearestProject(p)
}

func (w *Workspace) readProject(at *place) *Project {
	m := w.manifest(at.dir, workspaceManifest)
	p := &Project{Manifest: m, Dir: at.dir, toolchain: m.value("toolchain", "sfn").Text, dependencies: map[string]string{}}
	m.versions(p.dependencies, "workspace", "dependencies")

	excluded := m.list("workspace", "exclude")
	p.Members = w.members(p, m.list("workspace", "members"), excluded)
	if at.capsule != nil && !slices.Contains(p.Members, at.capsule) {
		p.Members = append(p.Members, at.capsule)
	}
	if p.DefaultMembers = w.members(p, m.list("workspace", "default-members"), excluded); p.DefaultMembers == nil {
		p.DefaultMembers = p.Members
	}
	p.named, p.runtime = map[string]*Capsule{}, firstRuntime(p.Members)
	for _, member := range p.Members {
		if first := p.named[member.Name]; first == nil {
			p.named[member.Name] = member
		} else if member.Name != "" {
			member.Manifest.Report(diagnostics.RepeatedMember, member.Manifest.value("capsule", "name").Span,
				"the workspace member `%s` is also named `%s`, and imports lead there", relative(p.Dir, first.Dir), member.Name)
		}
	}
	p.checkCapabilities()
	return p
}

func firstRuntime(capsules []*Capsule) *Capsule {
	if i := slices.IndexFunc(capsules, func(c *Capsule) bool { return c.Kind == Runtime }); i >= 0 {
		return capsules[i]
	}
	return nil
}

func (w *Workspace) members(p *Project, patterns, excluded []Value) []*Capsule {
	var found []*Capsule
	seen := map[*Capsule]bool{}
	for _, pattern := range patterns {
		for _, dir := range w.expand(p.Dir, strings.Split(path.Clean(pattern.Text), "/")) {
			if slices.ContainsFunc(excluded, func(glob Value) bool { return covers(glob.Text, relative(p.Dir, dir)) }) {
				continue
			}
			member := w.place(w.list(dir).dir).capsule
			switch {
			case member == nil && !strings.Contains(pattern.Text, "*"):
				p.Manifest.Report(diagnostics.ListedFileMissing, pattern.Span, "the member `%s` has no %s", pattern.Text, capsuleManifest)
			case member != nil && !seen[member]:
				found, seen[member] = append(found, member), true
			}
		}
	}
	return found
}

// expand returns the folders that a member pattern's parts lead to.
func (w *Workspace) expand(dir string, parts []string) []string {
	if len(parts) == 0 {
		return []string{dir}
	}
	if !strings.Contains(parts[0], "*") {
		return w.expand(join(dir, parts[0]), parts[1:])
	}
	var dirs []string
	for _, name := range w.subfolders(dir) {
		if matched, _ := path.Match(parts[0], name); matched {
			dirs = append(dirs, w.expand(join(dir, name), parts[1:])...)
		}
	}
	return dirs
}

// subfolders returns the names of the folders in dir that a search may enter, sorted.
func (w *Workspace) subfolders(dir string) []string {
	in := w.list(dir)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(in.entries)), func(name string) bool {
		_, isDir, _ := w.follow(in, name)
		return !isDir || IsIgnored(name)
	})
}
