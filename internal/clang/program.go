package clang

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/internal/cache"
)

// Program is the part of a set of modules that `main` reaches.
type Program struct {
	Modules []*Module
	// Foreign maps each symbol that is used but not defined, and so must come from a system library, to its users.
	Foreign map[string][]*Module
}

// Key changes whenever the text of a linked module does.
func (p Program) Key() cache.Key {
	keys := make([]string, len(p.Modules))
	for i, module := range p.Modules {
		keys[i] = string(module.Key)
	}
	return cache.NewKey(keys...)
}

// Reach follows uses from `main`, function by function. If several modules export a symbol, the first has it.
func Reach(modules []*Module) Program {
	exporters := map[string]*Module{}
	for _, module := range slices.Backward(modules) {
		for symbol, defined := range module.Definitions {
			if defined.Exported {
				exporters[symbol] = module
			}
		}
	}

	type use struct {
		user   *Module
		symbol string
	}
	program := Program{Foreign: map[string][]*Module{}}
	seen, linked := map[use]bool{}, map[*Module]bool{}
	for pending := []use{{modules[0], "main"}}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[next] {
			continue
		}
		seen[next] = true
		defined := next.user.Definitions[next.symbol]
		if defined != nil {
			linked[next.user] = true
			for _, symbol := range defined.Uses {
				pending = append(pending, use{next.user, symbol})
			}
		}
		if defined != nil && !defined.Borrowed {
			continue
		}
		if exporter := exporters[next.symbol]; exporter != nil {
			pending = append(pending, use{exporter, next.symbol})
		} else {
			program.Foreign[next.symbol] = append(program.Foreign[next.symbol], next.user)
		}
	}
	program.Modules = slices.DeleteFunc(slices.Clone(modules), func(module *Module) bool { return !linked[module] })
	return program
}

// Seal hides what no other module uses of one that is compiled for this program alone. The optimiser then knows
// every caller. Symbols with C's names stay, since a library may use them.
func (p Program) Seal(module *Module) {
	usedElsewhere := map[string]bool{}
	for _, other := range p.Modules {
		for _, defined := range other.Definitions {
			for _, symbol := range defined.Uses {
				if other != module && module.Definitions[symbol] != nil {
					usedElsewhere[symbol] = true
				}
			}
		}
	}
	text := make([]byte, 0, len(module.Text))
	for line := range bytes.Lines(module.Text) {
		if line[0] == '@' || bytes.HasPrefix(line, []byte("define ")) {
			symbol := appendSymbols(nil, line)[0]
			if defined := module.Definitions[symbol]; defined != nil && defined.Exported && !usedElsewhere[symbol] && !isCName(symbol) {
				line = exportedLinkage.ReplaceAll(line, []byte("${1}internal "))
			}
		}
		text = append(text, line...)
	}
	p.Modules[slices.Index(p.Modules, module)] = NewModule(module.Name, text)
}

// The compiler's own names hold a dot, or a module's name after two underscores.
func isCName(symbol string) bool {
	return !strings.Contains(symbol, ".") && strings.LastIndex(symbol, "__") <= 0
}

var exportedLinkage = regexp.MustCompile(`^(define |@(?:"[^"]*"|\S+) = )dso_local `)
