package query

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sfnd-dev/sfnd/analysis/check"
	"github.com/sfnd-dev/sfnd/analysis/externs"
	"github.com/sfnd-dev/sfnd/analysis/types"
	"github.com/sfnd-dev/sfnd/diagnostics"
	"github.com/sfnd-dev/sfnd/syntax"
)

// FileEdits is the edits to one module, in source order.
type FileEdits struct {
	Module *types.Module
	Edits  []diagnostics.Edit
}

// Renamable returns the name at offset, or says why it cannot be renamed.
func (w *Workspace) Renamable(in *check.Info, offset uint32) (Mention, error) {
	mentions := MentionsAt(in, offset)
	if len(mentions) == 0 {
		return Mention{}, errors.New("there is no name to rename here")
	}
	s, name := mentions[0].Symbol, spelling(in.Module, mentions[0])
	switch {
	case name == "Self", name == "self" && s.Owner != nil && s.Owner.Has(types.HasReceiver):
		return Mention{}, fmt.Errorf("`%s` must keep its name", name)
	case s.InBody() || name != s.Name:
		return mentions[0], nil
	}
	if isKnownByName(s) {
		return Mention{}, fmt.Errorf("the language gives `%s` its meaning by its name", s.QualifiedName())
	}
	family := w.family(s)
	var defined []string // the targets that have a definition
	for _, member := range family {
		if !w.isIndexed(member.Module) {
			return Mention{}, fmt.Errorf("`%s` is declared outside the workspace, in %s", member.QualifiedName(), fileName(member.Module))
		}
		if externs.Defines(member) {
			defined = append(defined, w.Targets(member.Module)...)
		}
	}
	for _, member := range family {
		if IsExtern(member) && slices.ContainsFunc(w.Targets(member.Module), func(target string) bool { return !slices.Contains(defined, target) }) {
			return Mention{}, fmt.Errorf("`%s` names a C symbol that the workspace does not define on every target", name)
		}
	}
	return mentions[0], nil
}

// isKnownByName recognises what the checker treats apart, though a workspace may declare it.
func isKnownByName(s *types.Symbol) bool {
	if s.Kind == types.VariantSymbol {
		s = s.Owner
	}
	switch s.Name {
	case "Result":
		return s.Member("Ok") != nil && s.Member("Err") != nil
	case "OwnedBuf":
		return s.IsType()
	case "substring", "monotonic_millis":
		return s.Module == s.Module.Env().Prelude
	}
	return false
}

func isMember(s *types.Symbol) bool { return s.Owner != nil && !s.InBody() && !s.IsType() }

func spelling(m *types.Module, mention Mention) string {
	return SourceOf(m)[mention.Span.Start:mention.Span.End]
}

// Rename returns the edits that give the name at offset a new spelling, or
// says why they would change what the program means.
func (w *Workspace) Rename(in *check.Info, offset uint32, to string) ([]FileEdits, error) {
	target, err := w.Renamable(in, offset)
	if err != nil {
		return nil, err
	}
	r := renaming{Workspace: w, origin: in, symbol: target.Symbol, from: spelling(in.Module, target), to: to}
	if r.from == to {
		return nil, nil
	}
	if err := r.checkSpelling(); err != nil {
		return nil, err
	}
	files, err := r.occurrences()
	if err != nil {
		return nil, err
	}
	var edits []FileEdits
	for _, file := range files {
		// Where an alias gives the symbol another name, that name stays.
		mentions := slices.DeleteFunc(file.Mentions, func(m Mention) bool { return spelling(file.Module, m) != r.from })
		if len(mentions) == 0 {
			continue
		}
		if err := r.checkScopes(file.Module, mentions); err != nil {
			return nil, err
		}
		edits = append(edits, FileEdits{file.Module, r.edits(mentions)})
	}
	return edits, nil
}

type renaming struct {
	*Workspace
	origin   *check.Info
	symbol   *types.Symbol
	from, to string
}

func (r *renaming) checkSpelling() error {
	lexer := syntax.NewLexer(r.to)
	lexer.Next()
	switch {
	case lexer.Kind != syntax.Word || lexer.Text() != r.to || r.to == "_":
		return fmt.Errorf("%q is not a name: use ASCII letters, digits and `_`, and start with no digit", r.to)
	case !isMember(r.symbol) && (slices.Contains(syntax.Keywords, r.to) || r.to == "self"), r.to == "fn" || r.to == "mut":
		return fmt.Errorf("`%s` is a keyword", r.to)
	case r.symbol.IsType() && (types.Primitives[r.to] != nil || r.to == "Self"):
		return fmt.Errorf("`%s` is a built-in type", r.to)
	case isPatternBinding(r.symbol) && r.readsAsTest():
		return fmt.Errorf("in a pattern `%s` would name a type or a variant, not a new variable", r.to)
	}
	return nil
}

func isPatternBinding(s *types.Symbol) bool {
	isPattern := func(n syntax.Node) bool { return s.Tree().Kind(n) == syntax.PathPattern }
	return s.IsLocal() && slices.ContainsFunc(s.Tree().PathTo(s.NameSpan().Start), isPattern)
}

func (r *renaming) readsAsTest() bool {
	named := r.symbol.Type().Required().Symbol
	return unicode.IsUpper(rune(r.to[0])) || named != nil && named.Kind == types.EnumSymbol && named.Member(r.to) != nil ||
		types.Primitives[r.to] != nil || r.origin.Module.Lookup(r.to, types.TypeNames, types.Untracked) != nil
}

func (r *renaming) occurrences() ([]FileMentions, error) {
	if r.symbol.InBody() || r.isImportAlias() {
		return []FileMentions{{r.origin.Module, mentionsOf(r.origin, r.symbol)}}, nil
	}
	family := r.family(r.symbol)
	if r.from == r.symbol.Name {
		if err := r.checkDeclarations(family); err != nil {
			return nil, err
		}
	}
	return r.mentions(family), nil
}

func (r *renaming) isImportAlias() bool {
	tree := r.origin.Tree
	for _, run := range importRuns(tree) {
		for _, decl := range run {
			for _, spec := range tree.List(tree.At(decl).A) {
				if r.from != r.symbol.Name && tree.NameText(tree.At(spec).B) == r.from {
					return true
				}
			}
		}
	}
	return false
}

func (r *renaming) checkDeclarations(family []*types.Symbol) error {
	for _, s := range family {
		if !isMember(s) {
			continue
		}
		if other := s.Owner.Member(r.to); other != nil {
			return r.collision(other)
		}
		if s.Owner.Kind == types.VariantSymbol {
			if others := payloadFields(s.Owner.Type(), r.to); len(others) > 0 {
				return r.collision(others[0])
			} else if r.to == "variant" || r.to == "tag" {
				return fmt.Errorf("every enum already has a member `%s`", r.to)
			}
		}
	}
	if slices.ContainsFunc(family, externs.Defines) {
		for _, m := range r.Modules() {
			if other := m.Own(r.to, types.ValueNames); other != nil && (IsExtern(other) || externs.Defines(other)) {
				return r.collision(other)
			}
		}
	}
	return nil
}

// checkScopes refuses a name that a mention would stop meaning, or that would capture another symbol's mentions.
func (r *renaming) checkScopes(m *types.Module, mentions []Mention) error {
	if isMember(r.symbol) {
		return nil
	}
	if !hasWord(SourceOf(m), r.to) {
		return nil
	}
	in := r.origin
	if m != in.Module {
		var err error
		if in, err = r.Check(m); err != nil {
			return err
		}
	}
	// Of two visible names the innermost wins, and a top-level one loses to any local.
	winner := func(offset uint32, rival *types.Symbol) *types.Symbol {
		for _, s := range localsAt(in, offset) {
			if s == r.symbol || s == rival || rival == nil && s.Name == r.to {
				return s
			}
		}
		return nil
	}
	for _, mention := range mentions {
		if s := winner(mention.Span.Start, nil); mention.Role&(Qualified|Declares) == 0 && s != nil && s != r.symbol {
			return r.collision(s)
		}
	}
	isLocal := r.symbol.InBody() || r.symbol.Owner != nil
	for _, other := range appendMentions(nil, in, wholeFile(in.Tree)) {
		if other.Symbol == r.symbol || other.Role&Qualified != 0 || spelling(m, other) != r.to {
			continue
		}
		s := other.Symbol
		siblings := s.Owner == r.symbol.Owner && s.Kind == r.symbol.Kind && s.Kind != types.LocalSymbol
		captured := other.Role&Declares == 0 && winner(other.Span.Start, s) == r.symbol
		if !isLocal && s.Owner == nil && !s.InBody() || isLocal && (siblings || captured) || r.symbol.IsType() && isPatternBinding(s) {
			return r.collision(s)
		}
	}
	return nil
}

func hasWord(source, word string) bool {
	for from := 0; ; {
		i := strings.Index(source[from:], word)
		if i < 0 {
			return false
		}
		found := wordAt(source, uint32(from+i))
		if from = int(found.End); int(found.End-found.Start) == len(word) {
			return true
		}
	}
}

func (r *renaming) collision(other *types.Symbol) error {
	if other.Module.Role == types.EmbeddedRuntime {
		return fmt.Errorf("the new name would collide with the built-in `%s`", other.Name)
	}
	line := 1 + syntax.AppendLines(nil, SourceOf(other.Module)).Line(other.NameSpan().Start)
	return fmt.Errorf("the new name would collide with `%s`, declared at %s:%d", other.Name, fileName(other.Module), line)
}

func fileName(m *types.Module) string { return path.Base(strings.ReplaceAll(m.Path, `\`, "/")) }

func (r *renaming) edits(mentions []Mention) []diagnostics.Edit {
	edits := make([]diagnostics.Edit, len(mentions))
	for i, mention := range mentions {
		edits[i] = diagnostics.Edit{Span: mention.Span, Text: r.to}
		switch mention.Role & (Shorthand | Qualified) {
		case Shorthand:
			edits[i].Text = r.from + ": " + r.to
		case Shorthand | Qualified:
			edits[i].Text = r.to + ": " + r.from
		}
	}
	return edits
}
