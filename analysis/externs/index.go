// Package externs checks what no single module can: that the declarations and the definition of a
// C symbol agree, and that something provides it. It also follows a string's bytes into `free`.
package externs

import (
	"slices"
	"sync"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// Source is a module, and the targets on which it is linked.
type Source struct {
	Module *types.Module
	// Targets is empty for a module that every target links. Otherwise the module is analysed in the first.
	Targets []string
}

// Index finds the declarations and definitions of C symbols. It holds symbols, so it lasts until one of its modules goes stale.
type Index struct {
	targets []string
	sources map[*types.Module][]string
	symbols map[string]*linkage
	// complete says that the sources are all that is linked, libraries aside.
	complete bool
}

// linkage is what the sources say about one C symbol.
type linkage struct {
	definitions, declarations []*types.Symbol
	commonest                 sync.Map // by target
}

// Concerns reports whether a module declares or defines a C symbol. No other module need be in an Index.
func Concerns(m *types.Module) bool {
	outline := m.Summary().Outline()
	return m.Role != types.Ordinary || slices.ContainsFunc(outline.Decls, func(n syntax.Node) bool {
		return outline.Kind(n) == syntax.ExternFn || outline.Kind(n) == syntax.ExternVar
	})
}

// NewIndex indexes sources, which come in the same order on every run. The active target is the first of targets.
// Without complete, the runtime has C or LLVM sources too, which may provide any symbol.
func NewIndex(sources []Source, targets []string, complete bool) *Index {
	x := &Index{targets, map[*types.Module][]string{}, map[string]*linkage{}, complete}
	for _, source := range sources {
		x.sources[source.Module] = source.Targets
		for _, s := range source.Module.Decls() {
			switch {
			case s == nil:
			case Defines(s):
				x.linkage(s.Name).definitions = append(x.linkage(s.Name).definitions, s)
			case declares(s) && s.Module.Role != types.EmbeddedRuntime:
				x.linkage(s.Name).declarations = append(x.linkage(s.Name).declarations, s)
			}
		}
	}
	return x
}

func (x *Index) linkage(name string) *linkage {
	if x.symbols[name] == nil {
		x.symbols[name] = new(linkage)
	}
	return x.symbols[name]
}

// Defines reports whether s is the definition of the C symbol of its name.
func Defines(s *types.Symbol) bool {
	if s.Kind == types.ExternVarSymbol {
		return s.Tree().At(s.Node).C != syntax.None
	}
	return s.Kind == types.FuncSymbol && !s.Has(types.Generic) &&
		(s.Module.Role == types.OwnRuntime || s.Module.Role == types.EmbeddedRuntime && s.Decorated("export"))
}

func declares(s *types.Symbol) bool {
	return (s.Kind == types.ExternFuncSymbol || s.Kind == types.ExternVarSymbol) && !Defines(s)
}

func (x *Index) targetsOf(m *types.Module) []string {
	if targets := x.sources[m]; len(targets) > 0 {
		return targets
	}
	return x.targets
}

// on returns those of the symbols that a target links.
func (x *Index) on(target string, symbols []*types.Symbol) []*types.Symbol {
	return slices.DeleteFunc(slices.Clone(symbols), func(s *types.Symbol) bool { return !slices.Contains(x.targetsOf(s.Module), target) })
}

// Check returns the warnings about a module's externs, in source order.
func (x *Index) Check(m *types.Module) (findings []diagnostics.Diagnostic) {
	if _, indexed := x.sources[m]; !indexed || m.Role == types.EmbeddedRuntime {
		return nil
	}
	var called map[string]bool
	for _, s := range m.Decls() {
		if s == nil || !declares(s) {
			continue
		}
		if finding, found := x.disagreement(s); found {
			findings = append(findings, finding)
		}
		if lacking := x.targetsWithoutProvider(s); len(lacking) > 0 {
			if called == nil {
				called = calledNames(s.Tree().Source)
			}
			if called[s.Name] {
				findings = append(findings, x.noProvider(s, lacking))
			}
		}
	}
	return findings
}

func warning(code diagnostics.Code, span diagnostics.Span, message string) diagnostics.Diagnostic {
	return diagnostics.Diagnostic{Code: code, Severity: code.Severity(), Span: span, Message: message}
}

func related(s *types.Symbol, message string) []diagnostics.Related {
	return []diagnostics.Related{{Path: s.Module.Path, Span: s.NameSpan(), Message: message}}
}
