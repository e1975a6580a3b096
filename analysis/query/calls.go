package query

import (
	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/syntax"
)

// CallSites is the calls between two functions. The spans lie in the caller's file.
type CallSites struct {
	Function *types.Symbol // the other end
	Spans    []Span
}

// HasCode reports whether s is a function, method or test with a body that is compiled as it stands.
func HasCode(s *types.Symbol) bool {
	d := s.Tree().At(s.Node)
	return (d.Kind == syntax.Fn || d.Kind == syntax.Test) && d.C != syntax.None && !s.Has(types.Generic|types.Intrinsic)
}

// CallableAt returns the function that is named at offset, or the test or global that is declared there, or nil.
func CallableAt(in *check.Info, offset uint32) *types.Symbol {
	if s := SymbolAt(in, offset); s != nil && s.IsFunction() {
		return s
	}
	if s := DeclarationAround(in.Module, at(offset)); s != nil && !s.IsType() && s.NameSpan().Contains(offset) {
		return s
	}
	return nil
}

// DeclarationAround returns the top-level declaration or method that holds a span, or nil.
func DeclarationAround(m *types.Module, span Span) *types.Symbol {
	from, to := declsIn(m.Summary().Outline(), span)
	for _, s := range m.Decls()[from:to] {
		if s == nil || !encloses(s.DeclSpan(), span) {
			continue
		}
		for _, method := range s.Methods() {
			if encloses(method.DeclSpan(), span) {
				return method
			}
		}
		return s
	}
	return nil
}

// Callers lists the declarations that call s. Calls in a lambda or nested function count for the declaration around it.
func (w *Workspace) Callers(in *check.Info, s *types.Symbol) (callers []CallSites) {
	for _, file := range w.References(in, s) {
		for _, mention := range file.Mentions {
			if mention.Role&Calls == 0 {
				continue
			}
			caller := DeclarationAround(file.Module, mention.Span)
			if len(callers) == 0 || callers[len(callers)-1].Function != caller {
				callers = append(callers, CallSites{Function: caller})
			}
			last := &callers[len(callers)-1]
			last.Spans = append(last.Spans, mention.Span)
		}
	}
	return callers
}

// Callees lists the functions that s calls, in the order of their first calls. in is a check that covers it.
func Callees(in *check.Info, s *types.Symbol) (callees []CallSites) {
	places := map[*types.Symbol]int{}
	for _, mention := range appendMentions(nil, in, s.DeclSpan()) {
		if mention.Role&Calls == 0 || !mention.Symbol.IsFunction() || !encloses(s.DeclSpan(), mention.Span) {
			continue
		}
		place, seen := places[mention.Symbol]
		if !seen {
			place, callees = len(callees), append(callees, CallSites{Function: mention.Symbol})
			places[mention.Symbol] = place
		}
		callees[place].Spans = append(callees[place].Spans, mention.Span)
	}
	return callees
}
