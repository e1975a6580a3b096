package incremental

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// An inputSet is the files that are reported on. It is immutable.
type inputSet struct {
	sources []*File // sorted by path
	all     []*File // with manifests and unreadable folders, sorted by path
	byPath  map[string]*File
	names   map[string]string // of the files that were reached through links
	// listed has the sources that are input whether or not they are open.
	listed map[string]bool
	// followsImports says that there are test helpers, which are input only while an input imports them.
	followsImports bool
}

// inputSet lists and loads the input, unless it is known.
func (e *Engine) inputSet(r *run) (*inputSet, error) {
	e.listing.Lock()
	defer e.listing.Unlock()
	if known := e.inputs.Load(); known != nil {
		return known, nil
	}
	start := r.Stats.start()
	listed := e.workspace.Inputs()
	r.Stats.finish(finding, start, 0)

	set := &inputSet{
		byPath: make(map[string]*File, len(listed.Sources)), listed: make(map[string]bool, len(listed.Sources)),
		names: map[string]string{}, followsImports: len(listed.Helpers) > 0,
	}
	var paths []string
	for _, input := range listed.Sources {
		paths, set.listed[input.Path] = append(paths, input.Path), true
	}
	for _, path := range slices.Sorted(maps.Keys(e.buffers)) {
		if manifest := e.manifestAt(path); manifest != nil {
			listed.Manifests = append(listed.Manifests, manifest)
		} else if !set.listed[path] {
			paths = append(paths, path)
		}
	}
	sources, err := e.load(paths, r)
	if err != nil {
		return nil, err
	}
	for _, f := range sources {
		set.byPath[f.Path] = f
	}
	set.addImportedHelpers(sources[:len(listed.Sources)], listed.Helpers)
	set.sources = sortedFiles(set.byPath)

	for _, input := range slices.Concat(listed.Sources, listed.Helpers) {
		if input.Name != input.Path {
			set.names[input.Path] = input.Name
		}
	}
	for _, manifest := range listed.Manifests {
		set.byPath[manifest.Path] = findingsFile(manifest.Path, manifest.Content, manifest.Diagnostics)
	}
	for dir, problem := range listed.Unreadable {
		set.byPath[dir] = findingsFile(dir, "", []diagnostics.Diagnostic{problem})
	}
	set.all = sortedFiles(set.byPath)
	e.inputs.Store(set)
	e.dropUnusedWatches()
	return set, nil
}

// forgetInputsIf has the input listed again when it is next needed. That costs a look at every file, so a keystroke avoids it.
func (e *Engine) forgetInputsIf(outdated func(*inputSet) bool) {
	if set := e.inputs.Load(); set != nil && outdated(set) {
		e.inputs.Store(nil)
	}
}

func (e *Engine) manifestAt(path string) *workspace.Manifest {
	if !workspace.IsManifest(path) {
		return nil
	}
	return e.workspace.ManifestAt(path)
}

func (set *inputSet) addImportedHelpers(sources []*File, helpers []workspace.Input) {
	if !set.followsImports {
		return
	}
	imported := map[string]*File{}
	for _, f := range closure(sources) {
		imported[f.Path] = f
	}
	for _, helper := range helpers {
		if f := imported[helper.Path]; f != nil {
			set.byPath[f.Path] = f
		}
	}
}

// findingsFile makes a file that is no module.
func findingsFile(path, text string, findings []diagnostics.Diagnostic) *File {
	f := newFile(path)
	f.Text = text
	f.setDiagnostics(merged(nil, findings))
	return f
}

func sortedFiles(files map[string]*File) []*File {
	return slices.SortedFunc(maps.Values(files), byPath)
}

func byPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }

// adopt makes a set the one that Refresh reports on. New modules become due;
// the other differences go straight into the delta.
func (e *Engine) adopt(set *inputSet) (delta Delta) {
	before := e.refreshed
	if before == set {
		return delta
	}
	e.refreshed = set
	for _, f := range before.all {
		now := set.byPath[f.Path]
		if now == nil {
			delta.Removed = append(delta.Removed, f.Path)
		}
		if now != f {
			f.reported = false
			delete(e.due, f)
		}
	}
	for _, f := range set.all {
		switch was := before.byPath[f.Path]; {
		case was == f:
		case f.IsSource():
			f.reported, e.due[f] = true, true
		case was == nil || was.Text != f.Text || !reflect.DeepEqual(was.Diagnostics(), f.Diagnostics()):
			delta.Redone = append(delta.Redone, f)
		}
	}
	return delta
}

// closure returns files and all that they import, each after its imports where no cycle prevents it.
func closure(files []*File) []*File { return importsFirst(files, func(*File) bool { return true }) }

// importsFirst is closure, through only the files that wanted accepts.
func importsFirst(files []*File, wanted func(*File) bool) []*File {
	type visit struct {
		file    *File
		imports []*File
	}
	var ordered []*File
	seen := map[*File]bool{nil: true}
	for stack := []visit{{nil, files}}; len(stack) > 1 || len(stack[0].imports) > 0; {
		top := &stack[len(stack)-1]
		if len(top.imports) == 0 {
			ordered, stack = append(ordered, top.file), stack[:len(stack)-1]
			continue
		}
		next := top.imports[0]
		if top.imports = top.imports[1:]; !seen[next] && wanted(next) {
			seen[next], stack = true, append(stack, visit{next, next.imports})
		}
	}
	return ordered
}
