package externs

import (
	"fmt"
	"slices"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
)

// model returns a symbol's definition on a target or, if that is in C, what most declarations say.
func (x *Index) model(name, target string) *types.Symbol {
	link := x.symbols[name]
	if definitions := x.on(target, link.definitions); len(definitions) > 0 {
		return definitions[0]
	}
	model, known := link.commonest.Load(target)
	if !known {
		declarations := x.on(target, link.declarations)
		if target != x.targets[0] { // Another system's C library differs, and only its own files are written for it.
			declarations = slices.DeleteFunc(declarations, func(s *types.Symbol) bool { return len(x.sources[s.Module]) == 0 })
		}
		model = commonest(declarations)
		link.commonest.Store(target, model)
	}
	return model.(*types.Symbol)
}

func (x *Index) disagreement(s *types.Symbol) (finding diagnostics.Diagnostic, found bool) {
	model := x.model(s.Name, x.targetsOf(s.Module)[0])
	if model == nil || isBroken(s) || isBroken(model) {
		return finding, false
	}
	how := difference(s, model)
	if how == "" {
		return finding, false
	}
	code, noun, note := diagnostics.ExternDisagreesWithDefinition, "its definition", "defined here"
	if declares(model) {
		code, noun, note = diagnostics.ExternDeclarationsDisagree, "another declaration of it", "also declared here"
	}
	finding = warning(code, s.NameSpan(), fmt.Sprintf("`%s` disagrees with %s: %s", s.Name, noun, how))
	finding.Related = related(model, note+", as `"+model.Type().String()+"`")
	return finding, true
}

// commonest returns the first of the declarations whose C signature is shared by the most.
// One that has a result speaks for those that ignore it.
func commonest(declarations []*types.Symbol) *types.Symbol {
	type camp struct {
		model *types.Symbol
		votes int
	}
	var camps []camp
	for _, s := range slices.DeleteFunc(declarations, isBroken) {
		i := slices.IndexFunc(camps, func(c camp) bool { return difference(s, c.model) == "" || difference(c.model, s) == "" })
		if i < 0 {
			i, camps = len(camps), append(camps, camp{model: s})
		} else if difference(s, camps[i].model) != "" {
			camps[i].model = s
		}
		camps[i].votes++
	}
	if len(camps) == 0 {
		return nil
	}
	return slices.MaxFunc(camps, func(a, b camp) int { return a.votes - b.votes }).model
}

// isBroken reports whether a declaration has an error of its own, which says all there is to say.
func isBroken(s *types.Symbol) bool {
	t := s.Type()
	if s.IsBroken() || t.IsBroken() || t.IsGeneric() {
		return true
	}
	foreign := func(t *types.Type) bool {
		return !t.IsNumber() && !slices.Contains([]types.Kind{types.VoidKind, types.BoolKind, types.Pointer, types.Function}, t.Kind)
	}
	return s.Kind == types.ExternFuncSymbol && (foreign(t.Elem) || slices.ContainsFunc(t.Args, foreign))
}
