package driver

import (
	"cmp"
	"slices"

	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/diagnostics/render"
	"github.com/sfnd-dev/sfnd/incremental"
)

// Errors returns what stops lowered files from being built: the errors in the input's manifests, and in the files
// and all that they import. Warnings are left to `check` and editors, or they would be repeated before each run.
func Errors(snapshot *incremental.Snapshot, roots []*incremental.File) []render.File {
	manifests := slices.DeleteFunc(slices.Clone(snapshot.Reported()), (*incremental.File).IsSource)
	var files []render.File
	for _, f := range withErrors(append(manifests, Sources(snapshot, roots...)...)) {
		findings := slices.DeleteFunc(slices.Clone(f.Diagnostics()), func(d diagnostics.Diagnostic) bool {
			return d.Severity != diagnostics.Error || d.Code == diagnostics.BrokenDependency // the dependency is listed itself
		})
		files = append(files, render.File{Path: f.Path, Diagnostics: findings})
	}
	return files
}

func withErrors(files []*incremental.File) []*incremental.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *incremental.File) bool { return !f.HasErrors() })
}

// ForeignRuntime returns the name of a runtime of the files' own, which is not linked, or "".
func ForeignRuntime(snapshot *incremental.Snapshot, files []*incremental.File) string {
	for _, f := range files {
		if own := f.OwnRuntime; own != nil && own.Name != snapshot.Workspace().Embedded().Name {
			return cmp.Or(own.Name, own.Dir)
		}
	}
	return ""
}
