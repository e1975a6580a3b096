package llvm

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/sfnd-dev/sfnd/lowering/native"
)

//go:embed support.ll
var supportText string

// A routine is one paragraph of support.ll, by index.
type routine int

type routineInfo struct {
	name, text string
	routines   []routine // that it uses
	helpers    []native.Helper
}

var supportRoutines = parseSupport()

func parseSupport() (routines []routineInfo) {
	comment, global := regexp.MustCompile(`(?m)^ *;.*\n?`), regexp.MustCompile(`@[\w.]+`)
	var uses [][]string
	for paragraph := range strings.SplitSeq(supportText, "\n\n") {
		paragraph = strings.TrimSpace(comment.ReplaceAllString(paragraph, ""))
		if names := global.FindAllString(paragraph, -1); names != nil {
			routines, uses = append(routines, routineInfo{name: names[0], text: paragraph + "\n"}), append(uses, names[1:])
		}
	}
	for i := range routines {
		for _, name := range uses[i] {
			if r := findRoutine(routines, name); r >= 0 {
				routines[i].routines = append(routines[i].routines, r)
			} else {
				routines[i].helpers = append(routines[i].helpers, native.HelperNamed(strings.TrimPrefix(name, "@"+native.HelperPrefix)))
			}
		}
	}
	return routines
}

// findRoutine returns -1 for a name that support.ll lacks.
func findRoutine(routines []routineInfo, name string) routine {
	return routine(slices.IndexFunc(routines, func(r routineInfo) bool { return r.name == name }))
}

func routineNamed(name string) routine { return findRoutine(supportRoutines, name) }

var (
	memmove         = routineNamed("@llvm.memmove.p0.p0.i64")
	memset          = routineNamed("@llvm.memset.p0.i64")
	leadingZeros    = routineNamed("@llvm.ctlz.i64")
	trailingZeros   = routineNamed("@llvm.cttz.i64")
	squareRoot      = routineNamed("@llvm.sqrt.f64")
	expect          = routineNamed("@llvm.expect.i1")
	launder         = routineNamed("@llvm.launder.invariant.group.p0")
	debugDeclare    = routineNamed("@llvm.dbg.declare")
	personality     = routineNamed("@__gcc_personality_v0")
	freeLists       = routineNamed("@sfnd.free_lists")
	threadsFlag     = routineNamed("@sfnd.threads_flag")
	descriptorBase  = routineNamed("@sfnd.descriptor_base")
	byteStrings     = routineNamed("@sfnd.byte_strings")
	packRef         = routineNamed("@.pack")
	refAddress      = routineNamed("@.address")
	refOwner        = routineNamed("@.owner")
	anyOwner        = routineNamed("@.any_owner")
	tableDescriptor = routineNamed("@.table_descriptor")
	newSmall        = routineNamed("@.new")
	retainObject    = routineNamed("@.retain")
	retainString    = routineNamed("@.retain_string")
	retainRef       = routineNamed("@.retain_ref")
	releaseObject   = routineNamed("@.release")
	shareObject     = routineNamed("@.share")
	isShared        = routineNamed("@.is_shared")
	threadsRun      = routineNamed("@.threads_run")
	enterGlobal     = routineNamed("@.enter_global")
	leaveGlobal     = routineNamed("@.leave_global")
	checkNull       = routineNamed("@.check_null")
	checkDivisor    = routineNamed("@.check_divisor")
	checkRun        = routineNamed("@.check_run")
	lengthenArray   = routineNamed("@.lengthen")
	checkIndex      = routineNamed("@.check_index")
	extendArray     = routineNamed("@.extend")
	isUncounted     = routineNamed("@.is_uncounted")
	isSole          = routineNamed("@.is_sole")
	stackArray      = routineNamed("@.stack_array")
	dropElements    = routineNamed("@.drop_elements")
	holdElements    = routineNamed("@.hold_elements")
	byteString      = routineNamed("@.byte_string")
	byteAt          = routineNamed("@.byte_at")
	copyText        = routineNamed("@.copy_text")
	roundToBF16     = routineNamed("@__truncdfbf2")
	stringsEqual    = routineNamed("@.strings_equal")
)

func (e *Emitter) support(r routine) operand {
	name := supportRoutines[r].name
	if !e.supportUsed[r] {
		e.supportUsed[r] = true
		e.request(name, (*Emitter).writeSupport, uint32(r))
	}
	return text(name)
}

func (e *Emitter) writeSupport(_ string, index uint32) {
	info := &supportRoutines[index]
	if strings.HasPrefix(info.text, "define") {
		e.print("\n$", text(info.text))
	} else {
		e.printData("$", text(info.text))
	}
	for _, r := range info.routines {
		e.support(r)
	}
	for _, h := range info.helpers {
		e.helper(h)
	}
}

// defineRuntimeData defines what support.ll declares and Sailfin cannot express. It goes beside the ABI stamp.
func (e *Emitter) defineRuntimeData() {
	define := func(r routine, pattern string, operands ...operand) {
		e.written[supportRoutines[r].name] = true
		e.printData(supportRoutines[r].name+" = dso_local "+pattern+"\n", operands...)
	}
	define(freeLists, "thread_local(localexec) global [128 x ptr] zeroinitializer")
	e.support(roundToBF16)
	define(threadsFlag, "global i8 0")
	// Its relocation puts it in the same section as the descriptors.
	define(descriptorBase, "constant [2 x ptr] [ptr null, ptr $], align 32", text(supportRoutines[descriptorBase].name))
	var entries [256][16]byte
	var all []byte
	for b := range entries {
		entries[b][headerSize] = byte(b)
		all = append(all, entries[b][:]...)
	}
	define(byteStrings, "constant [4096 x i8] c$, align 16", quoted(string(all)))
}
