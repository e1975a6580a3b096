package native

import "fmt"

// MaxInlineSize bounds a struct or enum, because a stored reference keeps its offset from its owner in 16 bits.
const MaxInlineSize = 1<<16 - 1

const tagSize = 4

// layOut sets the size, alignment and field offsets of t, by C's rules.
func (m *Module) layOut(t Type) error {
	info := &m.Types[t]
	if info.layoutKnown {
		return nil
	}
	if info.layingOut {
		return fmt.Errorf("type %s holds itself inline", m.AppendTypeName(nil, t))
	}
	info.layingOut = true
	var err error
	switch info.Kind {
	case KindArray, KindRef:
		info.Size, info.Align, info.Counted = wordSize, wordSize, true
	case KindOptional:
		err = m.layOutOptional(info)
	case KindStruct, KindEnum, KindUnion:
		err = m.layOutFields(t)
	default:
		info.Size = predeclaredTypes[info.Kind].size
		info.Align, info.Counted = uint8(max(1, min(info.Size, wordSize))), info.Kind > KindPtr
	}
	info.layoutKnown = true
	if err == nil && info.Size > MaxInlineSize {
		err = fmt.Errorf("type %s takes %d bytes; the limit is %d", m.AppendTypeName(nil, t), info.Size, MaxInlineSize)
	}
	return err
}

func (m *Module) layOutOptional(info *TypeInfo) error {
	err := m.layOut(info.Element)
	element := &m.Types[info.Element]
	info.Size, info.Align, info.Counted = element.Size, element.Align, element.Counted
	if !m.IsNullable(info.Element) {
		info.Size = alignUp(info.Size+1, info.Align)
	}
	return err
}

func (m *Module) layOutFields(t Type) error {
	info := &m.Types[t]
	info.Align = 1
	for _, field := range m.FieldsOf(t) {
		if err := m.layOut(field.Type); err != nil {
			return err
		}
		info.Align = max(info.Align, m.Types[field.Type].Align)
		info.Counted = info.Counted || m.Types[field.Type].Counted
	}
	if info.Kind == KindStruct {
		info.Size = m.place(m.FieldsOf(t), 0)
	} else {
		info.Align, info.Size = max(info.Align, tagSize), tagSize
		for _, variant := range m.VariantsOf(t) {
			info.Size = max(info.Size, m.place(m.Payload(variant), alignUp(tagSize, info.Align)))
		}
	}
	info.Size = alignUp(info.Size, info.Align)
	return nil
}

// place lays fields out one after another from offset, and returns where they end.
func (m *Module) place(fields []Field, offset uint32) uint32 {
	for i := range fields {
		info := &m.Types[fields[i].Type]
		fields[i].Offset = alignUp(offset, info.Align)
		offset = fields[i].Offset + info.Size
	}
	return offset
}

func alignUp(n uint32, align uint8) uint32 { return (n + uint32(align) - 1) &^ (uint32(align) - 1) }
