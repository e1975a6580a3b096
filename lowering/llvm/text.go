package llvm

import (
	"strconv"
	"strings"
)

// An operand is a piece of a line: some text, then perhaps a number. It is formatted without allocating.
type operand struct {
	text   string
	number int64
	form   form
}

type form uint8

const (
	textOnly form = iota
	decimal
	hexadecimal
	literalAddress
)

func text(s string) operand { return operand{text: s} }

func number[N ~int | ~int32 | ~int64 | ~uint8 | ~uint32](n N) operand { return numbered("", n) }

func numbered[N ~int | ~int32 | ~int64 | ~uint8 | ~uint32](prefix string, n N) operand {
	return operand{prefix, int64(n), decimal}
}

func quoted(s string) operand { return text(`"` + escape(s) + `"`) }

var null = text("null")

// format appends pattern to out, with each $ replaced by the next operand.
func format(out []byte, pattern string, operands []operand) []byte {
	for i := range operands {
		at := strings.IndexByte(pattern, '$')
		out, pattern = append(out, pattern[:at]...), pattern[at+1:]
		switch o := &operands[i]; o.form {
		case textOnly:
			out = append(out, o.text...)
		case decimal:
			out = appendDecimal(append(out, o.text...), o.number)
		case hexadecimal:
			out = strconv.AppendUint(append(out, "0x"...), uint64(o.number), 16)
		case literalAddress:
			out = appendDecimal(append(out, "getelementptr (i8, ptr @.s"...), o.number)
			out = append(out, ", i64 8)"...)
		}
	}
	return append(out, pattern...)
}

// appendDecimal is strconv.AppendInt, much faster for the small numbers that most lines hold.
func appendDecimal(out []byte, n int64) []byte {
	switch u := uint64(n); {
	case u < 10:
		return append(out, '0'+byte(u))
	case u < 100:
		return append(out, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		return append(out, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	return strconv.AppendInt(out, n, 10)
}

func sprint(pattern string, operands ...operand) operand {
	return text(string(format(nil, pattern, operands)))
}

// print writes text as it is.
func (e *Emitter) print(pattern string, operands ...operand) {
	e.out = format(e.out, pattern, operands)
}

// printData writes among the globals.
func (e *Emitter) printData(pattern string, operands ...operand) {
	e.data = format(e.data, pattern, operands)
}

// do writes an instruction that has no result.
func (e *Emitter) do(pattern string, operands ...operand) {
	e.out = format(append(e.out, "  "...), pattern, operands)
	e.endLine()
}

// let writes an instruction and returns its result.
func (e *Emitter) let(pattern string, operands ...operand) operand {
	result := e.beginLet()
	e.out = format(e.out, pattern, operands)
	e.endLine()
	return result
}

func (e *Emitter) beginLet() operand {
	result := e.fresh("%t")
	e.out = append(appendDecimal(append(e.out, "  %t"...), result.number), " = "...)
	return result
}

func (e *Emitter) endLine() {
	if e.location != 0 {
		e.print(", !dbg !$", number(e.location))
	}
	e.out = append(e.out, '\n')
}

// fresh returns a local name that is new in the function.
func (e *Emitter) fresh(prefix string) operand {
	e.names++
	return numbered(prefix, e.names)
}

// label starts a block. Block names are written without their %.
func (e *Emitter) label(block operand) { e.print("$:\n", block) }

// The classes of a byte: it may stand between quotes as it is, and it may stand in a name without them.
const quotable, bare = 1, 2

var byteClasses = func() (classes [256]uint8) {
	for c := byte(' '); c <= '~'; c++ {
		if letter := c | 0x20; 'a' <= letter && letter <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' {
			classes[c] = quotable | bare
		} else if c != '"' && c != '\\' {
			classes[c] = quotable
		}
	}
	return classes
}()

func classOf[S string | []byte](s S) uint8 {
	class := uint8(quotable | bare)
	for i := range len(s) {
		class &= byteClasses[s[i]]
	}
	return class
}

// escape makes any bytes safe between quotes, and on one line.
func escape(s string) string {
	const digits = "0123456789ABCDEF"
	if classOf(s)&quotable != 0 {
		return s
	}
	out := make([]byte, 0, len(s)+len(s)/2)
	for _, c := range []byte(s) {
		if byteClasses[c]&quotable == 0 {
			out = append(out, '\\', digits[c>>4], digits[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// linkName returns a global's name as LLVM spells it.
func linkName(name []byte) string {
	switch class := classOf(name); {
	case class&bare != 0 && (name[0] < '0' || name[0] > '9'):
		return "@" + string(name)
	case class&quotable != 0:
		return `@"` + string(name) + `"`
	default:
		return `@"` + escape(string(name)) + `"`
	}
}
