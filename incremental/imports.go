package incremental

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/query"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/incremental/workspace"
)

// Importable lists the modules that a file could reasonably import: what it imports already, and its neighbours.
func (s *Snapshot) Importable(f *File) []*types.Module {
	return distinctModules(slices.Concat(f.Imports(), s.neighbours(f)))
}

// neighbours lists the files of f's capsule that are neither tests nor programs, and the entries of the capsules that it can see.
func (s *Snapshot) neighbours(f *File) (files []*File) {
	if !filepath.IsAbs(f.Path) {
		return nil
	}
	for _, input := range s.Inputs() {
		if input.Capsule == f.Capsule && filepath.IsAbs(input.Path) && !strings.HasSuffix(input.Path, "_test"+workspace.Extension) &&
			input.Module.Own("main", types.ValueNames) == nil {
			files = append(files, input)
		}
	}
	visible := s.e.workspace.Visible(f.Path)
	for _, name := range slices.Sorted(maps.Keys(visible)) {
		if capsule := visible[name]; capsule.Kind != workspace.Binary && capsule != f.Capsule {
			files = append(files, s.File(capsule.Entry))
		}
	}
	return files
}

func distinctModules(files []*File) []*types.Module {
	seen, modules := make(map[*File]bool, len(files)), make([]*types.Module, 0, len(files))
	for _, f := range files {
		if f != nil && !seen[f] {
			seen[f], modules = true, append(modules, f.Module)
		}
	}
	return modules
}

// ImportFixer adds the fixes that import a name. They depend on modules that a check never reads,
// so they are not kept with its findings. It lasts as long as its snapshot.
type ImportFixer struct {
	snapshot *Snapshot
	offered  map[*workspace.Capsule]query.Offers
}

// ImportFixer returns a fixer, which does no work until a finding needs it.
func (s *Snapshot) ImportFixer() *ImportFixer {
	return &ImportFixer{s, map[*workspace.Capsule]query.Offers{}}
}

// Findings returns a file's findings with all their fixes.
func (x *ImportFixer) Findings(f *File) []diagnostics.Diagnostic {
	findings := f.Diagnostics()
	if !filepath.IsAbs(f.Path) || !slices.ContainsFunc(findings, query.MayNeedImport) {
		return findings
	}
	if x.offered[f.Capsule] == nil {
		x.offered[f.Capsule] = query.OffersOf(distinctModules(x.snapshot.neighbours(f)))
	}
	imported := query.OffersOf(distinctModules(f.Imports()))
	pathOf := func(m *types.Module) string { return x.snapshot.e.workspace.ImportPath(f.Path, m.Path) }
	findings = slices.Clone(findings)
	for i, finding := range findings {
		// The very name is a better guess than one spelt like it.
		if fixes := query.ImportFixes(f.Module, finding, pathOf, imported, x.offered[f.Capsule]); fixes != nil {
			findings[i].Fixes, findings[i].Hint = fixes, ""
		}
	}
	return findings
}
