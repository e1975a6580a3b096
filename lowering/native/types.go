package native

// Type indexes Module.Types. Every type can be held in a Value, loaded, stored, passed and returned,
// and all-zero bytes are a valid value of it that owns nothing.
type Type uint32

// The types that every module has. Each one's number is also its Kind.
const (
	Void Type = iota
	Bool
	I8
	I16
	I32
	I64
	U8
	U16
	U32
	U64
	F16
	BF16
	F32
	F64
	Ptr // an address that owns nothing
	String
	Any
	Closure
	Interface
	Object // a counted pointer to anything on the heap: an owner, an environment, a held buffer
	predeclared
)

// Kind is the shape of a type. The runtime's descriptors use the same numbers.
type Kind uint8

// The kinds that are more than a number. A number's kind is Kind(its type).
const (
	KindPtr       = Kind(Ptr)
	KindString    = Kind(String)
	KindAny       = Kind(Any)
	KindClosure   = Kind(Closure)
	KindInterface = Kind(Interface)
	KindObject    = Kind(Object)
	KindArray     = Kind(predeclared)
	KindRef       = KindArray + 1 // an address and its owner
	KindOptional  = KindArray + 2
	KindStruct    = KindArray + 3 // the fields themselves, inline
	KindEnum      = KindArray + 4 // an I32 tag, then the fields of one variant
	KindUnion     = KindArray + 5 // an enum with one variant, of one field, per member
)

// IsInteger reports whether t is a signed or unsigned integer.
func (t Type) IsInteger() bool { return I8 <= t && t <= U64 }

// IsSigned reports whether t is a signed integer.
func (t Type) IsSigned() bool { return I8 <= t && t <= I64 }

// IsFloat reports whether t is a floating-point number.
func (t Type) IsFloat() bool { return F16 <= t && t <= F64 }

// TypeInfo describes a Type. Size, Align and Counted are set when the module is finished.
type TypeInfo struct {
	Kind          Kind
	Counted       bool // whether a value can own memory
	IsEnvironment bool // a closure's captures
	Align         uint8
	Linkage       Linkage // of its descriptor and of the functions that drop, retain and share it
	Size          uint32
	Key           Text // of a declared type: the same in every module, and different for different types
	Name          Text // of a declared type: as the user writes it
	Element       Type // of an array, reference or optional
	FirstField    uint32
	FieldCount    uint32 // over all variants
	FirstVariant  uint32
	VariantCount  uint32
	array, ref    Type
	optional      Type
	layingOut     bool
	layoutKnown   bool
}

// Field is a field of a struct or of one variant.
type Field struct {
	Name   Text
	Type   Type
	Offset uint32
}

// Variant is one case of an enum or union.
type Variant struct {
	Name       Text
	FirstField uint32 // index into Module.Fields
	FieldCount uint32
}

// FieldSpec is a field as DefineStruct and DefineEnum take it.
type FieldSpec struct {
	Name string
	Type Type
}

// VariantSpec is a variant as DefineEnum takes it.
type VariantSpec struct {
	Name   string
	Fields []FieldSpec
}

var predeclaredTypes = [predeclared]struct {
	name string
	size uint32
}{
	Void: {"void", 0}, Bool: {"boolean", 1},
	I8: {"i8", 1}, I16: {"i16", 2}, I32: {"i32", 4}, I64: {"int", 8},
	U8: {"u8", 1}, U16: {"u16", 2}, U32: {"u32", 4}, U64: {"u64", 8},
	F16: {"f16", 2}, BF16: {"bf16", 2}, F32: {"f32", 4}, F64: {"float", 8},
	Ptr: {"ptr", 8}, String: {"string", 16}, Any: {"any", 16},
	Closure: {"fn", 16}, Interface: {"interface", 16}, Object: {"object", 8},
}

// Kind returns the kind of t.
func (m *Module) Kind(t Type) Kind { return m.Types[t].Kind }

// Element returns what an array holds, a reference points to, or an optional may hold.
func (m *Module) Element(t Type) Type { return m.Types[t].Element }

// FieldsOf returns a struct's fields, or those of all of an enum's variants.
func (m *Module) FieldsOf(t Type) []Field {
	info := &m.Types[t]
	return m.Fields[info.FirstField : info.FirstField+info.FieldCount]
}

// VariantsOf returns the variants of an enum or union, in the order of their tags.
func (m *Module) VariantsOf(t Type) []Variant {
	info := &m.Types[t]
	return m.Variants[info.FirstVariant : info.FirstVariant+info.VariantCount]
}

// Payload returns the fields of one variant.
func (m *Module) Payload(v Variant) []Field {
	return m.Fields[v.FirstField : v.FirstField+v.FieldCount]
}

// IsNullable reports whether t has a null of its own, so that an optional t needs no flag.
func (m *Module) IsNullable(t Type) bool {
	kind := m.Kind(t)
	return KindPtr <= kind && kind <= KindOptional
}

// Plain returns the type whose representation t has: t itself, unless t is an optional with no flag.
func (m *Module) Plain(t Type) Type {
	for m.Kind(t) == KindOptional && m.IsNullable(m.Element(t)) {
		t = m.Element(t)
	}
	return t
}

// AppendTypeName appends t as a user would write it. A reference reads as what it points to.
func (m *Module) AppendTypeName(out []byte, t Type) []byte {
	switch info := &m.Types[t]; info.Kind {
	case KindArray:
		return append(m.appendOperand(out, info.Element, m.AppendTypeName), "[]"...)
	case KindOptional:
		return append(m.appendOperand(out, info.Element, m.AppendTypeName), '?')
	case KindRef:
		return m.AppendTypeName(out, info.Element)
	default:
		return append(out, m.Text(info.Name)...)
	}
}

// AppendTypeKey appends the text that identifies t in every module.
func (m *Module) AppendTypeKey(out []byte, t Type) []byte {
	switch info := &m.Types[t]; info.Kind {
	case KindArray:
		return append(m.appendOperand(out, info.Element, m.AppendTypeKey), "[]"...)
	case KindOptional:
		return append(m.appendOperand(out, info.Element, m.AppendTypeKey), '?')
	case KindRef:
		return append(m.appendOperand(out, info.Element, m.AppendTypeKey), '&')
	default:
		return append(out, m.Text(info.Key)...)
	}
}

// appendOperand spells a type that a suffix follows, so that `(fn() -> T)[]` differs from `fn() -> T[]`.
func (m *Module) appendOperand(out []byte, t Type, spell func([]byte, Type) []byte) []byte {
	if kind := m.Types[t].Kind; kind == KindClosure || kind == KindUnion {
		return append(spell(append(out, '('), t), ')')
	}
	return spell(out, t)
}

// ArrayOf returns the type of arrays that hold element inline.
func (b *Builder) ArrayOf(element Type) Type {
	if b.Types[element].array == 0 {
		t := b.addType(TypeInfo{Kind: KindArray, Element: element})
		b.Types[element].array = t
	}
	return b.Types[element].array
}

// RefTo returns the type of counted references to a t. It is how a struct is passed, and how anything is boxed.
func (b *Builder) RefTo(t Type) Type {
	if b.Types[t].ref == 0 {
		ref := b.addType(TypeInfo{Kind: KindRef, Element: t})
		b.Types[t].ref = ref
	}
	return b.Types[t].ref
}

// OptionalOf returns "t or null". If t is nullable the two are interchangeable in every instruction.
func (b *Builder) OptionalOf(t Type) Type {
	if b.Types[t].optional == 0 {
		optional := b.addType(TypeInfo{Kind: KindOptional, Element: t})
		b.Types[t].optional = optional
	}
	return b.Types[t].optional
}

// DeclareType returns the type with the given key, and whether it is new. A new struct, enum or union
// needs DefineStruct or DefineEnum before Finish. A declared closure or interface is interchangeable with
// Closure or Interface, but keeps its identity inside an `any`.
func (b *Builder) DeclareType(kind Kind, key, name string) (t Type, isNew bool) {
	if known, ok := b.typesByKey[key]; ok {
		return known, false
	}
	t = b.addType(TypeInfo{Kind: kind, Key: b.text(key), Name: b.text(name)})
	b.typesByKey[key] = t
	return t, true
}

// DefineStruct gives a struct its fields. Their types need only be declared.
func (b *Builder) DefineStruct(t Type, fields []FieldSpec) {
	b.Types[t].FirstField, b.Types[t].FieldCount = b.addFields(fields)
}

// DefineEnum gives an enum or union its variants.
func (b *Builder) DefineEnum(t Type, variants []VariantSpec) {
	info := &b.Types[t]
	info.FirstField, info.FirstVariant, info.VariantCount = uint32(len(b.Fields)), uint32(len(b.Variants)), uint32(len(variants))
	for _, variant := range variants {
		first, count := b.addFields(variant.Fields)
		b.Variants = append(b.Variants, Variant{b.text(variant.Name), first, count})
	}
	info.FieldCount = uint32(len(b.Fields)) - info.FirstField
}

func (b *Builder) addFields(fields []FieldSpec) (first, count uint32) {
	first = uint32(len(b.Fields))
	for _, field := range fields {
		b.Fields = append(b.Fields, Field{Name: b.text(field.Name), Type: field.Type})
	}
	return first, uint32(len(fields))
}

func (b *Builder) addType(info TypeInfo) Type {
	info.Linkage = Merged
	b.Types = append(b.Types, info)
	return Type(len(b.Types) - 1)
}
