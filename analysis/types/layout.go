package types

import (
	"slices"
	"sync/atomic"
)

// Field is a field of a struct or of an enum's variant, with the type's arguments filled in.
type Field struct {
	Symbol *Symbol
	Type   *Type
}

// Variant is one variant of an enum; its tag is Symbol.Index.
type Variant struct {
	Symbol *Symbol
	Fields []Field
}

type members struct {
	fields   []Field
	variants []Variant
	payloads atomic.Pointer[map[string][]Field]
}

// Fields returns the fields of a struct, in declared order.
func (t *Type) Fields() []Field { return t.members().fields }

// Variants returns the variants of an enum, in declared order.
func (t *Type) Variants() []Variant { return t.members().variants }

// Payloads returns the fields of one name, among an enum's variants or a union's structs.
func (t *Type) Payloads(name string) []Field { return t.payloads()[name] }

// PayloadNames yields one field of each name that Payloads knows, in no order.
func (t *Type) PayloadNames(yield func(string, *Symbol) bool) {
	for name, fields := range t.payloads() {
		if !yield(name, fields[0].Symbol) {
			return
		}
	}
}

// payloads is made on demand, since most enums are only ever matched.
func (t *Type) payloads() map[string][]Field {
	return *memo(&t.members().payloads, func() *map[string][]Field {
		byName := map[string][]Field{}
		add := func(fields []Field) {
			for _, field := range fields {
				byName[field.Symbol.Name] = append(byName[field.Symbol.Name], field)
			}
		}
		for _, variant := range t.Variants() {
			add(variant.Fields)
		}
		if t.Kind == Union {
			for _, member := range t.Args {
				add(member.Fields())
			}
		}
		return &byName
	})
}

func (t *Type) members() *members {
	return memo(&t.memos().members, func() *members {
		m := new(members)
		switch t.Kind {
		case Struct:
			m.fields = fieldsOf(t.Symbol, t.Args)
		case Enum:
			m.variants = make([]Variant, len(t.Symbol.Members()))
			for i, variant := range t.Symbol.Members() {
				m.variants[i] = Variant{variant, fieldsOf(variant, t.Args)}
			}
		}
		return m
	})
}

func fieldsOf(owner *Symbol, args []*Type) []Field {
	symbols := owner.inner().data
	fields := make([]Field, len(symbols))
	for i, field := range symbols {
		fields[i] = Field{field, Substitute(field.Type(), args)}
	}
	return fields
}

// Limits on types.
const (
	MaxGenericDepth = 64    // how deeply generic types and functions instantiate one another
	MaxTypeParts    = 4096  // of an alias or a type argument, which can double at each step
	MaxSize         = 65535 // of a struct or enum, in bytes
)

// Layout is where a type's parts lie in memory. It follows C's rules on a 64-bit target.
type Layout struct {
	Size, Align int64
	Offsets     []int64 // of a struct's fields
	// Boxed says, for each field of each variant of an enum, whether it is held by reference because it contains the enum.
	Boxed [][]bool
	// Counted says whether a value holds references that must be retained and dropped.
	Counted bool
	// Infinite is set on a type that contains a struct which contains itself.
	Infinite bool
}

const word = 8

var (
	onePointer  = &Layout{Size: word, Align: word, Counted: true}
	twoWords    = &Layout{Size: 2 * word, Align: word, Counted: true}
	rawPointer  = &Layout{Size: word, Align: word}
	enumTag     = &Layout{Size: 4, Align: 4}
	oneByte     = &Layout{Size: 1, Align: 1}
	empty       = &Layout{Align: 1}
	neverEnding = &Layout{Align: 1, Infinite: true}
)

// Layout returns the layout of t as a field, element or annotated local.
func (t *Type) Layout() *Layout { return t.layoutWithin(nil) }

func (t *Type) layoutWithin(open map[string]bool) *Layout {
	switch t.Kind {
	case BoolKind:
		return oneByte
	case StringKind, AnyKind, Function, Interface:
		return twoWords
	case Array:
		return onePointer
	case Pointer:
		return rawPointer
	case InvalidKind, VoidKind, NullKind, Opaque, Parameter:
		return empty
	}
	return memo(&t.memos().layout, func() *Layout { return t.computeLayout(open) })
}

func (t *Type) computeLayout(open map[string]bool) *Layout {
	switch {
	case t.IsNumber():
		return &Layout{Size: int64(t.Bits / 8), Align: int64(t.Bits / 8)}
	case t.Kind == Optional && (t.Elem.Kind == Struct || t.Elem.Kind == Enum):
		return onePointer
	case t.Kind == Optional && t.Elem.Layout().Counted:
		return t.Elem.Layout()
	case t.Kind == Optional:
		return sequence(t.Elem.Layout(), oneByte)
	case open[t.Key()] || t.Depth() > 2*MaxGenericDepth:
		return neverEnding
	case open == nil:
		open = map[string]bool{}
	}
	open[t.Key()] = true
	defer delete(open, t.Key())

	var parts []*Layout
	for _, field := range t.Fields() {
		parts = append(parts, field.Type.layoutWithin(open))
	}
	if t.Kind == Struct {
		return sequence(parts...)
	}
	if t.Kind == Union {
		for _, member := range t.Args {
			parts = append(parts, member.layoutWithin(open))
		}
	}
	var boxed [][]bool
	for _, variant := range t.Variants() {
		fields, flags := make([]*Layout, len(variant.Fields)), make([]bool, len(variant.Fields))
		for i, field := range variant.Fields {
			if fields[i], flags[i] = onePointer, field.Type.Contains(t, true); !flags[i] {
				fields[i] = field.Type.layoutWithin(open)
			}
		}
		parts, boxed = append(parts, sequence(fields...)), append(boxed, flags)
	}
	l := sequence(enumTag, overlay(parts))
	l.Boxed = boxed
	return l
}

// sizeCap keeps sizes from overflowing where each struct doubles the one before.
const sizeCap = 1 << 40

func alignUp(n, align int64) int64 { return min((n+align-1)/align*align, sizeCap) }

func overlay(parts []*Layout) *Layout {
	l := &Layout{Align: 1}
	for _, part := range parts {
		l.Size, l.Align = max(l.Size, part.Size), max(l.Align, part.Align)
		l.Counted, l.Infinite = l.Counted || part.Counted, l.Infinite || part.Infinite
	}
	l.Size = alignUp(l.Size, l.Align)
	return l
}

func sequence(parts ...*Layout) *Layout {
	l := overlay(parts)
	l.Size, l.Offsets = 0, make([]int64, len(parts))
	for i, part := range parts {
		l.Offsets[i] = alignUp(l.Size, part.Align)
		l.Size = l.Offsets[i] + part.Size
	}
	l.Size = alignUp(l.Size, l.Align)
	return l
}

// Contains reports whether t is inner or holds one inline, looking into enum payloads if asked.
// A generic type that nests without end counts as containing everything.
func (t *Type) Contains(inner *Type, throughEnums bool) bool {
	var seen map[string]bool
	for stack := []*Type{t}; len(stack) > 0; {
		t, stack = stack[len(stack)-1], stack[:len(stack)-1]
		if t.Kind != Struct && t.Kind != Union && (t.Kind != Enum || !throughEnums) || seen[t.Key()] {
			continue
		}
		if Identical(t, inner) || t.Depth() > inner.Depth()+MaxGenericDepth {
			return true
		}
		if seen == nil {
			seen = map[string]bool{}
		}
		seen[t.Key()] = true
		if t.Kind == Union {
			stack = append(stack, t.Args...)
		}
		for _, variant := range append(slices.Clip(t.Variants()), Variant{Fields: t.Fields()}) {
			for _, field := range variant.Fields {
				stack = append(stack, field.Type)
			}
		}
	}
	return false
}
