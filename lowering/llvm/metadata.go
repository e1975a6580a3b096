package llvm

// metadata is the module's numbered nodes.
type metadata struct {
	text     []byte
	count    int
	suffixes map[accessKey]operand
	debug    debugInfo
}

type accessKey struct {
	access access
	scalar string
}

// The nodes that support.ll names by number.
const fixedMetadata = `!0 = !{!"sfnd"}
!1 = !{!2, !2, i64 0}
!2 = !{!"header", !0, i64 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"array data", !0, i64 0}
!5 = !{!6, !6, i64 0}
!6 = !{!"array size", !0, i64 0}
!7 = !{!8, !8, i64 0}
!8 = !{!"runtime state", !0, i64 0}
!9 = !{!"branch_weights", i32 2000, i32 1}
!10 = !{i64 0, i64 281474976710656}
!11 = !{!12, !12, i64 0}
!12 = !{!"value", !0, i64 0}
`

func (m *metadata) reset() {
	if m.suffixes == nil {
		m.suffixes = map[accessKey]operand{}
	}
	clear(m.suffixes)
	m.text, m.count = append(m.text[:0], fixedMetadata...), 13
}

// reserve returns a node that define must fill in. Nodes may refer to it before that.
func (m *metadata) reserve() operand {
	m.count++
	return numbered("!", m.count-1)
}

func (m *metadata) define(node operand, pattern string, operands ...operand) operand {
	m.text = append(format(format(m.text, "$ = ", []operand{node}), pattern, operands), '\n')
	return node
}

func (m *metadata) add(pattern string, operands ...operand) operand {
	return m.define(m.reserve(), pattern, operands...)
}

// accessSuffix ends a load or store with what is known of its address.
func (e *Emitter) accessSuffix(a access, scalar operand) operand {
	switch {
	case a == rawAccess:
		return text(", align 1")
	case a == captureAccess: // so a call of it is direct, and can be inlined, wherever the closure was made in sight
		return text(", !tbaa !11, !invariant.group !{}")
	case a == payloadAccess:
		return text(", !tbaa !11")
	case a < globalAccess:
		return operand{}
	}
	m, key := &e.metadata, accessKey{a, scalar.text}
	suffix, known := m.suffixes[key]
	if !known {
		place := text("global")
		if a == elementAccess {
			place = text("element")
		} else if a >= fieldAccess {
			place = numbered("field at ", a-fieldAccess)
		}
		kind := m.add(`!{!"$ $", !12, i64 0}`, scalar, place)
		suffix = numbered(", !tbaa !", m.add("!{$, $, i64 0}", kind, kind).number)
		m.suffixes[key] = suffix
	}
	return suffix
}
