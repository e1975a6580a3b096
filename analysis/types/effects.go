package types

import (
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/syntax"
)

// EffectRoots are the effects that exist. A dotted name refines its prefix.
var EffectRoots = []string{"clock", "gpu", "io", "model", "net", "rand"}

// Pure may be declared, and means no effect.
const Pure = "pure"

// Effects is a list of effect names, in source order and without repeats.
type Effects []string

// Covers reports whether some effect of the list grants needed.
func (e Effects) Covers(needed string) bool {
	for _, granted := range e {
		if rest, ok := strings.CutPrefix(needed, granted); ok && (rest == "" || rest[0] == '.') {
			return true
		}
	}
	return false
}

// Missing returns the effects of needed that e does not grant.
func (e Effects) Missing(needed Effects) (missing Effects) {
	for _, effect := range needed {
		if !e.Covers(effect) {
			missing = append(missing, effect)
		}
	}
	return missing
}

// With returns e and effect, less whatever effect makes redundant.
func (e Effects) With(effect string) Effects {
	if e.Covers(effect) {
		return e
	}
	return append(slices.DeleteFunc(slices.Clone(e), Effects{effect}.Covers), effect)
}

func (e Effects) String() string { return "![" + strings.Join(e, ", ") + "]" }

// IsEffect reports whether name is a root or refines one.
func IsEffect(name string) bool { return Effects(EffectRoots).Covers(name) }

// EffectsOf reads an Effects node. Unknown names are left out, so that callers are not blamed for them.
func EffectsOf(tree *syntax.Tree, n syntax.Node) (effects Effects) {
	for _, effect := range tree.List(tree.At(n).A) {
		if name := tree.NameText(effect); IsEffect(name) && !slices.Contains(effects, name) {
			effects = append(effects, strings.Clone(name))
		}
	}
	return effects
}
