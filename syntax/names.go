package syntax

import "strings"

// Name is an identifier interned in one tree. Names are small and dense, so a
// pass can index a slice by them. Zero is the empty name of a missing identifier.
type Name uint32

// Words that have the same Name in every tree.
const (
	NoName Name = iota
	kwLet
	kwFn
	kwIf
	kwMatch
	kwTry
	kwAssert
	kwLoop
	kwWhile
	kwFor
	kwRoutine
	kwWith
	kwUnsafe
	kwBreak
	kwContinue
	kwReturn
	kwThrow
	kwImport
	kwExport
	kwExtern
	kwStruct
	kwEnum
	kwInterface
	kwType
	kwTest
	kwThreadLocal
	kwAsync
	kwBeforeAll
	kwBeforeEach
	kwAfterEach
	kwAfterAll
	kwElse
	kwCatch
	kwFinally
	kwIn
	kwAs
	kwIs
	kwMut
	kwConst
	kwVar
	kwFrom
	kwImplements
	kwCase
	kwTrue
	kwFalse
	kwNull
	kwSpawn
	kwAwait
	kwParallel
	kwChannel
	NameSelf
	NameBlank
	NameLength
	NamePush
)

// Keywords lists the words that have a meaning in some position.
var Keywords = strings.Fields(`let fn if match try assert loop while for routine with unsafe break continue
	return throw import export extern struct enum interface type test thread_local async before_all before_each
	after_each after_all else catch finally in as is mut const var from implements case true false null spawn
	await parallel`)

func (n Name) startsStatement() bool { return kwLet <= n && n <= kwThrow }
func (n Name) startsDeclaration() bool {
	return n == kwLet || n == kwFn || n == kwUnsafe || kwImport <= n && n <= kwAfterAll
}

func mixByte(hash uint32, c byte) uint32 { return hash*31 + uint32(c) }

func hashText(text string) (hash uint32) {
	for i := range len(text) {
		hash = mixByte(hash, text[i])
	}
	return hash
}

type nameSlot struct {
	hash uint32
	name Name
}

// interner is an open-addressed table, fed with the hashes that the lexer makes as it reads.
type interner struct {
	slots []nameSlot
	texts []string
}

var knownNames = func() (in interner) {
	in.slots, in.texts = make([]nameSlot, 512), []string{""}
	for _, word := range append(Keywords[:len(Keywords):len(Keywords)], "channel", "self", "_", "length", "push") {
		in.intern(word, hashText(word))
	}
	return in
}()

func (in *interner) reset() {
	clear(in.texts)
	in.slots = append(in.slots[:0], knownNames.slots...)
	in.texts = append(in.texts[:0], knownNames.texts...)
}

func (in *interner) home(hash uint32) uint32 {
	return uint32(uint64(hash*0x9E3779B1) * uint64(len(in.slots)) >> 32)
}

func (in *interner) intern(text string, hash uint32) Name {
	mask := uint32(len(in.slots) - 1)
	for i := in.home(hash); ; i = (i + 1) & mask {
		slot := &in.slots[i]
		if slot.name == NoName {
			name := Name(len(in.texts))
			*slot = nameSlot{hash, name}
			in.texts = append(in.texts, text)
			if 2*len(in.texts) > len(in.slots) {
				in.grow()
			}
			return name
		}
		if slot.hash == hash && in.texts[slot.name] == text {
			return slot.name
		}
	}
}

func (in *interner) grow() {
	size := 4 * len(in.slots)
	in.slots = append(in.slots[:0], make([]nameSlot, size)...)
	for name := 1; name < len(in.texts); name++ {
		hash := hashText(in.texts[name])
		i := in.home(hash)
		for in.slots[i].name != NoName {
			i = (i + 1) & uint32(size-1)
		}
		in.slots[i] = nameSlot{hash, Name(name)}
	}
}
