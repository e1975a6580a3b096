package externs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// RuntimePrefix starts the symbols that only a Sailfin runtime provides. Any other may come from a C library.
const RuntimePrefix = "sfn_"

func (x *Index) targetsWithoutProvider(s *types.Symbol) []string {
	if !x.complete || s.Kind != types.ExternFuncSymbol || !strings.HasPrefix(s.Name, RuntimePrefix) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(x.targetsOf(s.Module)), func(target string) bool {
		return len(x.on(target, x.symbols[s.Name].definitions)) > 0
	})
}

func (x *Index) noProvider(s *types.Symbol, lacking []string) diagnostics.Diagnostic {
	finding := warning(diagnostics.ExternHasNoProvider, s.NameSpan(), fmt.Sprintf("`%s` is called, but the runtime does not define it", s.Name))
	finding.Hint = "a program that reaches the call will not link"
	if definitions := x.symbols[s.Name].definitions; len(definitions) > 0 {
		finding.Message += " on " + strings.Join(lacking, ", ")
		finding.Related = related(definitions[0], "defined here, in a file that the manifest does not list for that target")
	}
	return finding
}

// calledNames parses the text again, which is rarely needed and saves keeping each module's calls.
func calledNames(text string) map[string]bool {
	var tree syntax.Tree
	tree.Parse(text)
	called := map[string]bool{}
	for _, d := range tree.Nodes {
		if d.Kind == syntax.Call && tree.Kind(d.A) == syntax.Ident {
			called[tree.NameText(d.A)] = true
		}
	}
	return called
}
