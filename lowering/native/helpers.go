package native

import (
	"slices"
	"sync"
)

// Helper is a function of the runtime that compiled code calls. The runtime defines each as `@helper fn name`.
type Helper uint8

// The helpers that lowering calls. Their arguments are borrowed and their results owned.
const (
	// HelperRunMain (argc I32, argv Ptr, body Ptr) I32 is all that C's main does. It starts the runtime, calls
	// body, a function of no arguments that gives an I64 exit status, reports an uncaught throw, and shuts down.
	HelperRunMain Helper = iota
	// HelperArguments () String[] gives the program's name and arguments.
	HelperArguments
	// HelperThrow (message String) starts a throw.
	HelperThrow
	// HelperCatch () String ends the throw that led here, and gives its message.
	HelperCatch
	// HelperPanic (kind, message String, site) ends the program.
	HelperPanic
	// HelperStringFromC (Ptr) String copies a C string. Null gives a null string.
	HelperStringFromC
	// HelperByteString (U8) String gives an immortal one-byte string.
	HelperByteString
	// HelperAnyMember (Any, name String, site) Any reads a field, or the length, of an Any.
	HelperAnyMember
	// HelperAnySetMember (Any, name String, value Any, site) writes a field of an Any.
	HelperAnySetMember
	// HelperAnyIndex (Any, index I64, site) Any indexes an Any.
	HelperAnyIndex
	// HelperAnyEqual (Any, Any) Bool is == on two Anys.
	HelperAnyEqual
	// HelperArenaMark () Ptr marks the thread's scratch arena.
	HelperArenaMark
	// HelperArenaRewind (mark Ptr) frees all that was placed in the Arena since the mark.
	HelperArenaRewind
	// HelperArrayMakeRoom (array, extra I64) makes room for more elements. The count is unsigned.
	HelperArrayMakeRoom

	// The rest are the slow paths of instructions.

	HelperObjectNew
	HelperObjectClone
	HelperArenaAllocate
	HelperRetainShared
	HelperReleaseSlowly
	HelperReleaseString
	HelperReleaseValue
	HelperReleaseArray
	HelperShare
	HelperLockGlobal
	HelperUnlockGlobal
	HelperNoteGlobal
	HelperNoteWrite
	HelperSovereignString
	HelperStringNewForArray
	HelperArrayNew
	HelperArrayGrow
	HelperArrayReserve
	HelperLetGoOfBuffer
	HelperStringNew
	HelperStringNewInArena
	HelperStringReserve
	HelperStringRetain
	HelperStringCompare
	HelperIntLength
	HelperUnsignedLength
	HelperWriteInt
	HelperWriteUnsigned
	HelperWriteFloat
	HelperTextOf
	HelperAnyFrom
	HelperAnyInto
	HelperPanicBounds
	HelperPanicDivision
	HelperPanicNull
	helperCount
)

// HelperPrefix starts the link name of every helper. No Sailfin name holds a dot, so none can collide with one.
const HelperPrefix = "sfnd."

// ABIStamp is the link name of a function that the runtime defines and every main calls, so that a program and
// a runtime that disagree fail to link. Its number changes with docs/runtime-abi.md.
const ABIStamp = HelperPrefix + "abi_1"

// HelperInfo is a helper's entry in the registry.
type HelperInfo struct {
	Name string
	Signature
	// HasSite says that the last two parameters are the caller's file, as a C string, and line.
	HasSite bool
}

const (
	slowPath = Cold | NoThrow
	fatal    = Cold | NoThrow | NoReturn
)

func helper(name string, attributes Attributes, result Type, parameters ...Type) HelperInfo {
	return HelperInfo{Name: name, Signature: Signature{Parameters: parameters, Result: result, Attributes: attributes}}
}

func (info HelperInfo) withSite() HelperInfo {
	info.Parameters, info.HasSite = append(info.Parameters, Ptr, I64), true
	return info
}

// Helpers is the registry, indexed by Helper. Object stands for any array.
var Helpers = [helperCount]HelperInfo{
	HelperRunMain:       helper("run_main", NoThrow, I32, I32, Ptr, Ptr),
	HelperArguments:     helper("arguments", NoThrow, Object),
	HelperThrow:         helper("throw_message", Cold|NoReturn, Void, String),
	HelperCatch:         helper("catch_message", NoThrow, String),
	HelperPanic:         helper("panic_at", fatal, Void, String, String).withSite(),
	HelperStringFromC:   helper("string_from_c", NoThrow, String, Ptr),
	HelperByteString:    helper("byte_string", NoThrow, String, U8),
	HelperAnyMember:     helper("any_member", NoThrow, Any, Any, String).withSite(),
	HelperAnySetMember:  helper("any_set_member", NoThrow, Void, Any, String, Any).withSite(),
	HelperAnyIndex:      helper("any_index", NoThrow, Any, Any, I64).withSite(),
	HelperAnyEqual:      helper("any_equal", NoThrow, Bool, Any, Any),
	HelperArenaMark:     helper("scratch_mark", NoThrow, Ptr),
	HelperArenaRewind:   helper("scratch_rewind", NoThrow, Void, Ptr),
	HelperArrayMakeRoom: helper("array_make_room", NoThrow, Void, Object, I64),

	HelperObjectNew:         helper("object_new", NoThrow, Ptr, Ptr),
	HelperObjectClone:       helper("object_clone", NoThrow, Ptr, Ptr, Ptr),
	HelperArenaAllocate:     helper("scratch_allocate", NoThrow, Ptr, I64),
	HelperRetainShared:      helper("retain_shared", slowPath, Void, Ptr),
	HelperReleaseSlowly:     helper("release_slowly", NoThrow, Void, Ptr),
	HelperReleaseString:     helper("release_string", NoThrow, Void, Ptr),
	HelperReleaseValue:      helper("release_value", NoThrow, Void, Ptr, Ptr),
	HelperReleaseArray:      helper("release_array", NoThrow, Void, Ptr, Ptr),
	HelperShare:             helper("share", NoThrow, Void, Ptr),
	HelperLockGlobal:        helper("lock_globals", slowPath, Void),
	HelperUnlockGlobal:      helper("unlock_globals", slowPath, Void),
	HelperNoteGlobal:        helper("note_global", NoThrow, Void, Ptr, Ptr, Ptr, Bool),
	HelperNoteWrite:         helper("note_write", NoThrow, Bool, Ptr),
	HelperSovereignString:   helper("sovereign_string", NoThrow, Ptr, Ptr, Ptr, I64),
	HelperStringNewForArray: helper("string_new_for_array", NoThrow, Ptr, Ptr, I64),
	HelperArrayNew:          helper("array_new", NoThrow, Ptr, Ptr, I64),
	HelperArrayGrow:         helper("array_grow", slowPath, Void, Ptr),
	HelperArrayReserve:      helper("array_reserve", NoThrow, Void, Ptr, I64),
	HelperLetGoOfBuffer:     helper("let_go_of_buffer", NoThrow, Void, Ptr),
	HelperStringNew:         helper("string_new", NoThrow, Ptr, I64),
	HelperStringNewInArena:  helper("string_new_in_arena", NoThrow, Ptr, I64),
	HelperStringReserve:     helper("string_reserve", NoThrow, Ptr, Ptr, I64, I64),
	HelperStringRetain:      helper("string_retain", slowPath, Ptr, Ptr, I64),
	HelperStringCompare:     helper("string_compare", NoThrow, I64, String, String),
	HelperIntLength:         helper("int_length", NoThrow, I64, I64),
	HelperUnsignedLength:    helper("unsigned_length", NoThrow, I64, U64),
	HelperWriteInt:          helper("write_int", NoThrow, Void, Ptr, I64, I64),
	HelperWriteUnsigned:     helper("write_unsigned", NoThrow, Void, Ptr, U64, I64),
	HelperWriteFloat:        helper("write_float", NoThrow, I64, Ptr, F64),
	HelperTextOf:            helper("text_of", NoThrow, String, Ptr, Ptr),
	HelperAnyFrom:           helper("any_from", NoThrow, Any, Ptr, Ptr),
	HelperAnyInto:           helper("any_into", NoThrow, Void, Any, Ptr, Ptr).withSite(),
	HelperPanicBounds:       helper("panic_bounds", fatal, Void, I64, I64).withSite(),
	HelperPanicDivision:     helper("panic_division", fatal, Void).withSite(),
	HelperPanicNull:         helper("panic_null", fatal, Void).withSite(),
}

// HelperNamed returns the helper that the runtime defines under a name.
func HelperNamed(name string) Helper {
	return Helper(slices.IndexFunc(Helpers[:], func(info HelperInfo) bool { return info.Name == name }))
}

// HelperModule declares every helper, and is never changed.
var HelperModule = sync.OnceValue(func() *Module {
	var b Builder
	b.Reset("")
	for _, info := range Helpers {
		b.DeclareFunction(HelperPrefix+info.Name, info.Signature)
	}
	return &b.Module
})

// Symbol returns the helper's symbol in HelperModule.
func (h Helper) Symbol() Symbol { return Symbol(h) + 1 }

// CallHelper calls a helper, adding the current file and line if it takes a site.
// It ends the block if the helper never returns.
func (b *Builder) CallHelper(h Helper, unwind Block, arguments ...Value) Value {
	info := &Helpers[h]
	if b.helpers[h] == 0 {
		signature := info.Signature
		if h == HelperArguments {
			signature.Result = b.ArrayOf(String)
		}
		b.helpers[h] = b.DeclareFunction(HelperPrefix+info.Name, signature)
	}
	if h == HelperRunMain {
		b.Call(b.DeclareFunction(ABIStamp, Signature{Attributes: NoThrow}), 0)
	}
	if info.HasSite {
		file := b.Functions[len(b.Functions)-1].File
		name := b.add(Instruction{Op: OpString, Type: String, A: file.Start, B: file.Length})
		line := b.Int(I64, int64(b.Spans[b.span].Line))
		arguments = append(arguments[:len(arguments):len(arguments)], b.StringData(name), line)
	}
	result := b.Call(b.helpers[h], unwind, arguments...)
	if info.Attributes&NoReturn != 0 {
		b.Unreachable()
	}
	return result
}
