package llvm

import (
	"strings"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

type debugType struct {
	unit *unit
	t    native.Type
}

func (e *Emitter) debugType(t native.Type) operand {
	m, t := &e.metadata, e.Plain(t)
	node, known := m.debug.types[debugType{e.unit, t}]
	if known {
		return node
	}
	node = m.reserve()
	m.debug.types[debugType{e.unit, t}] = node
	info, name := &e.Types[t], quoted(string(e.AppendTypeName(nil, t)))
	switch info.Kind {
	case native.KindPtr, native.KindObject:
		return e.debugPointer(node, null)
	case native.KindRef:
		return e.debugPointer(node, e.debugType(info.Element))
	case native.KindString:
		char := m.add(`!DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)`)
		return e.debugStruct(node, name, info.Size, e.debugMember("data", e.debugPointer(m.reserve(), char), 0),
			e.debugMember("length", e.debugType(native.I64), 8))
	case native.KindArray:
		return e.debugPointer(node, e.debugElements(t))
	case native.KindAny, native.KindClosure, native.KindInterface:
		words, pointer := debugWords[info.Kind], e.debugType(native.Ptr)
		return e.debugStruct(node, name, info.Size, e.debugMember(words[0], pointer, 0), e.debugMember(words[1], pointer, 8))
	case native.KindOptional:
		return e.debugStruct(node, name, info.Size, e.debugMember("value", e.debugType(info.Element), 0),
			e.debugMember("present", e.debugType(native.Bool), e.Types[info.Element].Size))
	case native.KindStruct:
		return e.debugStruct(node, name, info.Size, e.debugFields(e.FieldsOf(t))...)
	case native.KindEnum, native.KindUnion:
		return e.debugEnum(node, name, t)
	default:
		encoding := pick(t.IsFloat(), "float", pick(t.IsSigned(), "signed", pick(t == native.Bool, "boolean", "unsigned")))
		return m.define(node, "!DIBasicType(name: $, size: $, encoding: DW_ATE_$)", name, number(8*info.Size), text(encoding))
	}
}

// debugElements describes an array's object as the elements that it has at the time.
func (e *Emitter) debugElements(array native.Type) operand {
	return e.metadata.add("!DICompositeType(tag: DW_TAG_array_type, baseType: $, size: 192, dataLocation: !DIExpression(DW_OP_push_object_address, DW_OP_deref), "+
		"elements: !{!DISubrange(count: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 8, DW_OP_deref))})", e.debugType(e.Element(array)))
}

var debugWords = map[native.Kind][2]string{
	native.KindAny: {"descriptor", "word"}, native.KindClosure: {"code", "environment"}, native.KindInterface: {"reference", "table"},
}

// debugEnum shows the variant's name, then each variant's view of the payload.
func (e *Emitter) debugEnum(node, name operand, t native.Type) operand {
	m, size := &e.metadata, e.Types[t].Size
	var names, payloads []string
	for tag, variant := range e.VariantsOf(t) {
		names = append(names, sprint("!DIEnumerator(name: $, value: $)", e.quotedText(variant.Name), number(tag)).text)
		if variant.FieldCount > 0 {
			payload := e.debugStruct(m.reserve(), e.quotedText(variant.Name), size, e.debugFields(e.Payload(variant))...)
			payloads = append(payloads, e.debugMember(string(e.Text(variant.Name)), payload, 0))
		}
	}
	const enumeration = "!DICompositeType(tag: DW_TAG_enumeration_type, name: $, size: 32, elements: !{$})"
	if payloads == nil {
		return m.define(node, enumeration, name, text(strings.Join(names, ", ")))
	}
	tag := e.debugMember("variant", m.add(enumeration, quoted(""), text(strings.Join(names, ", "))), 0)
	return e.debugStruct(node, name, size, append([]string{tag}, payloads...)...)
}

func (e *Emitter) debugFields(fields []native.Field) (members []string) {
	for _, field := range fields {
		members = append(members, e.debugMember(string(e.Text(field.Name)), e.debugType(field.Type), field.Offset))
	}
	return members
}

func (e *Emitter) debugMember(name string, t operand, offset uint32) string {
	return sprint("!DIDerivedType(tag: DW_TAG_member, name: $, baseType: $, offset: $)", quoted(name), t, number(8*offset)).text
}

func (e *Emitter) debugStruct(node, name operand, size uint32, members ...string) operand {
	return e.metadata.define(node, "distinct !DICompositeType(tag: DW_TAG_structure_type, name: $, size: $, elements: !{$})",
		name, number(8*size), text(strings.Join(members, ", ")))
}

func (e *Emitter) debugPointer(node, target operand) operand {
	return e.metadata.define(node, "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: $, size: 64)", target)
}
