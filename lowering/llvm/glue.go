package llvm

import "github.com/sfnd-dev/sfnd/lowering/native"

// A typeArtifact is a global that is generated for a type, in each module that needs it.
type typeArtifact uint8

// The glue functions take the address of a value, and act on all that it owns.
const (
	dropGlue typeArtifact = iota
	retainGlue
	shareGlue
	lastRelease
	descriptorData
	variantTable
	typeArtifactCount
)

var artifactPrefixes = [typeArtifactCount]string{"sfnd.drop.", "sfnd.retain.", "sfnd.share.", "sfnd.release.", "sfnd.type.", "sfnd.variants."}

func (e *Emitter) typeArtifact(t native.Type, artifact typeArtifact) operand {
	name := &e.typeNames[t][artifact]
	if *name == "" {
		e.key = e.AppendTypeKey(append(e.key[:0], artifactPrefixes[artifact]...), t)
		*name = e.request(linkName(e.key), (*Emitter).writeArtifact, uint32(t)*uint32(typeArtifactCount)+uint32(artifact))
	}
	return text(*name)
}

func (e *Emitter) writeArtifact(name string, index uint32) {
	switch t, artifact := native.Type(index/uint32(typeArtifactCount)), typeArtifact(index%uint32(typeArtifactCount)); {
	case artifact == lastRelease:
		e.defineLastRelease(name, t)
	case e.isForeign(t) && artifact < lastRelease:
		e.printData("declare void $(ptr) nounwind\n", text(name))
	case e.isForeign(t):
		e.printData("$ = external dso_local constant i8, align 8\n", text(name))
	case artifact == descriptorData:
		e.defineDescriptor(name, t)
	case artifact == variantTable:
		e.defineVariants(name, t)
	default:
		e.defineGlue(name, t, artifact)
	}
}

// requestOwnArtifacts comes before any function is copied in, since such a copy would only declare them.
func (e *Emitter) requestOwnArtifacts() {
	for i := range e.Types {
		if t, info := native.Type(i), &e.Types[i]; info.Linkage == native.Public {
			e.descriptor(t)
			for glue := dropGlue; glue <= shareGlue && info.Counted; glue++ {
				e.typeArtifact(t, glue)
			}
			if info.VariantCount > 0 {
				e.typeArtifact(t, variantTable)
			}
		}
	}
}

// isForeign reports whether another module defines the artifacts of t.
func (e *Emitter) isForeign(t native.Type) bool {
	linkage := e.Types[t].Linkage
	return linkage == native.Declared || linkage == native.Public && e.unit != &e.own
}

// owner returns the one object that a value in registers keeps alive, or null.
func (e *Emitter) owner(t native.Type, v value) operand {
	switch e.plainKind(t) {
	case native.KindRef, native.KindClosure:
		return v.second
	case native.KindInterface:
		return e.ownerIn(v.first)
	case native.KindAny:
		return e.let("call ptr $(ptr $, ptr $)", e.support(anyOwner), v.first, v.second)
	default:
		return v.first
	}
}

// retain returns an owned v.
func (e *Emitter) retain(t native.Type, v value) value {
	switch class, _ := e.shape(t); {
	case !e.Types[t].Counted || v.first.form == literalAddress || v.first == null:
	case class == inMemory:
		v = e.load(t, v)
		e.applyAt(retainGlue, t, v)
	case e.plainKind(t) == native.KindString:
		v.first = e.let("call ptr $(ptr $, i64 $)", e.support(retainString), v.first, v.second)
	case e.plainKind(t) == native.KindRef && !v.hasOwner:
		target := e.descriptor(e.Element(e.Plain(t)))
		return e.split(e.let("call { ptr, ptr } $(ptr $, ptr $, ptr $)", e.support(retainRef), v.first, v.second, target), text("ptr"))
	default:
		e.do("call void $(ptr $)", e.support(retainObject), e.owner(t, v))
	}
	return v
}

// apply drops or shares a value.
func (e *Emitter) apply(action typeArtifact, t native.Type, v value) {
	switch class, _ := e.shape(t); {
	case !e.Types[t].Counted || v.first.form == literalAddress || v.first == null:
	case class == inMemory:
		e.applyAt(action, t, v)
	case action == shareGlue:
		e.do("call void $(ptr $)", e.support(shareObject), e.owner(t, v))
	default:
		e.do("call void $(ptr $, ptr $)", e.support(releaseObject), e.owner(t, v), e.lastRelease(e.Plain(t)))
	}
}

// lastRelease returns the function that releases the owner of a t when that may free it. A function for the type
// alone pays only if the optimiser can see into the runtime.
func (e *Emitter) lastRelease(t native.Type) operand {
	switch kind := e.Kind(t); {
	case kind == native.KindString:
		return e.helper(native.HelperReleaseString)
	case len(e.options.Inline) > 0 && (kind == native.KindArray || kind == native.KindRef) && !e.isForeign(e.Element(t)):
		return e.typeArtifact(t, lastRelease)
	default:
		return e.helper(native.HelperReleaseSlowly)
	}
}

func (e *Emitter) defineLastRelease(name string, t native.Type) {
	helper, s := native.HelperReleaseValue, glueSignature
	if e.Kind(t) == native.KindArray {
		helper = native.HelperReleaseArray
	}
	s.attributes |= native.NoInline
	e.print("\n")
	e.open(s)
	e.do("call void $(ptr %p0, ptr $) alwaysinline", e.helper(helper), e.descriptor(e.Element(t)))
	e.do("ret void")
	e.close(name, linkages[native.Merged])
}

// applyAt drops, retains or shares the value at an address.
func (e *Emitter) applyAt(action typeArtifact, t native.Type, address value) {
	switch class, _ := e.shape(t); {
	case !e.Types[t].Counted:
	case class == inMemory:
		e.do("call void $(ptr $)", e.typeArtifact(t, action), address.first)
	case action != retainGlue:
		e.apply(action, t, e.load(t, address))
	default:
		retained := e.retain(t, e.load(t, address))
		if e.plainKind(t) == native.KindString {
			e.do("store ptr $, ptr $", retained.first, address.first)
		}
	}
}

var glueSignature = signature{parameters: []uint32{uint32(native.Ptr)}, attributes: native.NoThrow}

func (e *Emitter) defineGlue(name string, t native.Type, action typeArtifact) {
	e.print("\n")
	e.open(glueSignature)
	address := typed(e.parameters()[0].first)
	fields := func(fields []native.Field) {
		for _, field := range fields {
			if e.Types[field.Type].Counted {
				e.applyAt(action, field.Type, typed(e.offset(address.first, field.Offset)))
			}
		}
		e.do("ret void")
	}
	switch e.Kind(t) {
	case native.KindStruct:
		fields(e.FieldsOf(t))
	case native.KindEnum, native.KindUnion:
		e.print("  switch i32 $, label %none [", e.let("load i32, ptr $", address.first))
		for tag := range e.VariantsOf(t) {
			e.print(" i32 $, label %b$", number(tag), number(tag))
		}
		e.print(" ]\nnone:\n  ret void\n")
		for tag, variant := range e.VariantsOf(t) {
			e.label(numbered("b", tag))
			fields(e.Payload(variant))
		}
	case native.KindOptional: // null is all zeros, and so owns nothing
		fields([]native.Field{{Type: e.Element(t)}})
	default:
		fields([]native.Field{{Type: t}})
	}
	e.close(name, linkages[e.Types[t].Linkage])
}
