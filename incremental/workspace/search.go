package workspace

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

type capsuleQuery struct {
	scope *scope
	name  string
}

type capsuleAnswer struct {
	capsule *Capsule
	cached  string // the folder of the cache where it was sought last
}

// findCapsule seeks a capsule among the enclosing ones and the workspace's
// members, in capsules/, on each capsule path, then in upstream's cache.
func (w *Workspace) findCapsule(s *scope, name string) capsuleAnswer {
	query := capsuleQuery{s, name}
	answer, known := w.sought[query]
	if !known {
		if answer.capsule = w.findLocal(s, name); answer.capsule == nil {
			answer = w.findCached(s, name)
		}
		w.sought[query] = answer
	}
	return answer
}

func (s *scope) members() []*Capsule {
	members := slices.Clone(s.capsules)
	for _, project := range s.projects {
		members = append(members, project.Members...)
	}
	return members
}

// shelves returns the folders that hold capsules as <scope>/<name>.
func (w *Workspace) shelves(s *scope) []string {
	var dirs []string
	for _, root := range s.roots {
		dirs = append(dirs, join(root, "capsules"))
	}
	return append(dirs, w.outside[:len(w.config.CapsulePaths)]...)
}

func (w *Workspace) findLocal(s *scope, name string) *Capsule {
	for _, enclosing := range s.capsules {
		if enclosing.Name == name {
			return enclosing
		}
	}
	for _, project := range s.projects {
		if member := project.named[name]; member != nil {
			return member
		}
	}
	for _, shelf := range w.shelves(s) {
		for _, dir := range []string{join(shelf, name), join(shelf, path.Base(name)), shelf} {
			if c := w.capsuleAt(dir); c != nil && (c.Name == name || c.Name == "" && dir == join(shelf, name)) {
				return c
			}
		}
	}
	return nil
}

func (w *Workspace) capsuleAt(dir string) *Capsule {
	in := w.list(dir)
	if _, ok := in.entries[capsuleManifest]; !ok {
		return nil
	}
	return w.place(in.dir).capsule
}

func (w *Workspace) findCached(s *scope, name string) capsuleAnswer {
	if w.cache == "" || strings.Count(name, "/") != 1 {
		return capsuleAnswer{}
	}
	dir := join(w.cache, name)
	version := w.lockedVersion(s, name)
	if version == "" {
		wanted := s.wantedVersion(name)
		if wanted == "" {
			return capsuleAnswer{}
		}
		version = cmp.Or(newestMatch(wanted, w.subfolders(dir)), wanted)
	}
	if !filepath.IsLocal(version) {
		return capsuleAnswer{}
	}
	dir = join(dir, version)
	return capsuleAnswer{w.capsuleAt(dir), dir}
}

func (w *Workspace) lockedVersion(s *scope, name string) string {
	var locks []*Manifest
	for _, project := range s.projects {
		locks = append(locks, w.manifest(project.Dir, workspaceLock))
	}
	for _, capsule := range s.capsules {
		locks = append(locks, w.manifest(capsule.Dir, capsuleLock))
	}
	for _, lock := range locks {
		if lock == nil {
			continue
		}
		locked := map[string]string{}
		lock.versions(locked, "packages")
		if fields := strings.Fields(locked[name]); len(fields) > 0 {
			return fields[0]
		}
	}
	return ""
}

func (s *scope) wantedVersion(name string) string {
	wanted := ""
	for _, capsule := range s.capsules {
		wanted = cmp.Or(wanted, capsule.dependencies[name])
	}
	for _, project := range s.projects {
		wanted = cmp.Or(wanted, project.dependencies[name])
	}
	return wanted
}

// newestMatch returns the newest version that fits a requirement, or "".
func newestMatch(requirement string, versions []string) string {
	constraint, err := semver.NewConstraint(requirement)
	if err != nil {
		return ""
	}
	constraint.IncludePrerelease = requirement == "*"
	var newest *semver.Version
	for _, text := range versions {
		version, err := semver.NewVersion(text)
		if err == nil && constraint.Check(version) && (newest == nil || version.GreaterThan(newest)) {
			newest = version
		}
	}
	if newest == nil {
		return ""
	}
	return newest.Original()
}

// whereSought explains a failed search.
func (w *Workspace) whereSought(s *scope, name string) string {
	var places []string
	for _, project := range s.projects {
		places = append(places, "the members of "+project.Manifest.Path)
	}
	places = slices.Compact(append(places, w.shelves(s)...))
	if cached := w.findCapsule(s, name).cached; cached != "" {
		places = append(places, cached)
	} else if w.cache != "" {
		places = append(places, w.cache+" (no manifest or lock names a version)")
	}
	return fmt.Sprintf("looked in %s; fetch it with `sfn add %s`, or name its folder with --capsule-path", strings.Join(places, ", "), name)
}

// Visible returns the capsules that a file can import, by name.
func (w *Workspace) Visible(from string) map[string]*Capsule {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := w.scope(w.place(parent(from)))
	var names []string
	for _, member := range s.members() {
		names = append(names, member.Name)
		for name := range member.dependencies {
			names = append(names, name)
		}
	}
	for _, shelf := range w.shelves(s) {
		for _, dir := range slices.Concat([]string{shelf}, w.expand(shelf, []string{"*"}), w.expand(shelf, []string{"*", "*"})) {
			if c := w.capsuleAt(dir); c != nil {
				names = append(names, c.Name)
			}
		}
	}
	visible := map[string]*Capsule{}
	for _, name := range names {
		if c := w.findCapsule(s, name).capsule; c != nil && name != "" && c.Kind != Runtime {
			visible[name] = c
		}
	}
	return visible
}
