package ownership

import (
	"math/bits"

	"github.com/sfnd-dev/sfnd/analysis/types"
)

// places is a set of the kinds of memory that hold counted values: fields by name, and elements by type.
// A borrowed value stays alive while no place on the path to it is overwritten. Two places may share a
// bit, which costs a retain and is never unsafe.
type places uint64

const (
	growth     places = 1 << iota // the buffer of any array, which a push may move
	variables                     // captured variables and globals
	everywhere = ^places(0)

	fixedPlaces = 2
)

// hashedPlace is the same in every process, so that the IR is too.
func hashedPlace(hash uint32, name string) places {
	for i := range len(name) {
		hash = (hash ^ uint32(name[i])) * 16777619
	}
	return 1 << (fixedPlaces + hash%(64-fixedPlaces))
}

func fieldPlace(name string) places { return hashedPlace(0, name) }

func elementPlace(element *types.Type) places {
	shape := uint32(1)
	for ; element.Kind == types.Array || element.Kind == types.Optional; element = element.Elem {
		shape = shape*31 + uint32(element.Kind)
	}
	if shape = shape*31 + uint32(element.Kind); element.Symbol != nil {
		return hashedPlace(shape, element.Symbol.Name)
	}
	return hashedPlace(shape, "[]")
}

// placesIn returns the places that lie inside a struct.
func (p *Planner) placesIn(t *types.Type) places {
	if t.Kind != types.Struct || !holdsMemory(t) {
		return 0
	}
	inside, known := p.structPlaces[t]
	if !known {
		for _, field := range t.Fields() {
			if holdsMemory(field.Type) {
				inside |= fieldPlace(field.Symbol.Name) | p.placesIn(field.Type)
			}
		}
		p.structPlaces[t] = inside
	}
	return inside
}

// holdsMemory reports whether a t that is stored inline has anything to release.
func holdsMemory(t *types.Type) bool {
	if t.Kind <= types.FloatKind {
		return false
	}
	layout := t.Layout()
	return layout.Counted && !layout.Infinite
}

// IsCounted reports whether passing a t around involves counts: it holds memory, or is a reference to a struct.
func IsCounted(t *types.Type) bool { return t.Kind == types.Struct || holdsMemory(t) }

// lastWrites remembers the latest event that overwrote each place.
type lastWrites struct {
	each [64]uint32
	all  uint32
}

func (w *lastWrites) record(written places, now uint32) {
	if written == everywhere {
		w.all = now
		return
	}
	for ; written != 0; written &= written - 1 {
		w.each[bits.TrailingZeros64(uint64(written))] = now
	}
}

func (w *lastWrites) since(watched places, then uint32) bool {
	for ; watched != 0; watched &= watched - 1 {
		if max(w.all, w.each[bits.TrailingZeros64(uint64(watched))]) > then {
			return true
		}
	}
	return false
}
