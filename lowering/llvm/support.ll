; The fast paths of native instructions. A module gets a copy of each paragraph that it uses.
; Slow paths call the helpers of native.Helpers. metadata.go defines the numbered nodes.

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

declare i64 @llvm.ctlz.i64(i64, i1)

declare i64 @llvm.cttz.i64(i64, i1)

declare i64 @llvm.usub.sat.i64(i64, i64)

declare double @llvm.sqrt.f64(double)

declare i1 @llvm.expect.i1(i1, i1)

declare ptr @llvm.launder.invariant.group.p0(ptr)

declare void @llvm.dbg.declare(metadata, metadata, metadata)

declare i32 @__gcc_personality_v0(...)

declare i32 @memcmp(ptr, ptr, i64)

@sfnd.free_lists = external dso_local thread_local(localexec) global [128 x ptr]

@sfnd.threads_flag = external dso_local global i8

@sfnd.descriptor_base = external dso_local constant [2 x ptr], align 32

@sfnd.byte_strings = external dso_local constant [4096 x i8], align 16

; A stored reference keeps its offset from its owner in the top 16 bits.
define internal ptr @.pack(ptr %address, ptr %owner) inlinehint nounwind #0 {
  %to = ptrtoint ptr %address to i64
  %from = ptrtoint ptr %owner to i64
  %offset = sub i64 %to, %from
  %top = shl i64 %offset, 48
  %word = getelementptr i8, ptr %address, i64 %top
  ret ptr %word
}

define internal ptr @.address(ptr %word) inlinehint nounwind #0 {
  %address = call ptr @llvm.ptrmask.p0.i64(ptr %word, i64 281474976710655)
  ret ptr %address
}

define internal ptr @.owner(ptr %word) inlinehint nounwind #0 {
  %address = call ptr @.address(ptr %word)
  %bits = ptrtoint ptr %word to i64
  %offset = lshr i64 %bits, 48
  %back = sub i64 0, %offset
  %owner = getelementptr i8, ptr %address, i64 %back
  ret ptr %owner
}

; The word of an `any` is a stored reference for every kind from string on.
define internal ptr @.any_owner(ptr %descriptor, ptr %word) inlinehint nounwind #0 {
  %empty = icmp eq ptr %descriptor, null
  br i1 %empty, label %none, label %held
held:
  %kind = load i32, ptr %descriptor
  %counted = icmp uge i32 %kind, 15
  br i1 %counted, label %object, label %none
object:
  %owner = call ptr @.owner(ptr %word)
  ret ptr %owner
none:
  ret ptr null
}

define internal ptr @.table_descriptor(ptr %table) inlinehint nounwind #0 {
  %empty = icmp eq ptr %table, null
  %safe = select i1 %empty, ptr @sfnd.descriptor_base, ptr %table
  %descriptor = load ptr, ptr %safe
  ret ptr %descriptor
}

define internal ptr @.new(ptr %descriptor, i32 %class) inlinehint nounwind #0 {
  %list = getelementptr inbounds ptr, ptr @sfnd.free_lists, i32 %class
  %object = load ptr, ptr %list, !tbaa !7
  %found = icmp ne ptr %object, null
  br i1 %found, label %pop, label %refill, !prof !9
pop:
  %next = load ptr, ptr %object
  store ptr %next, ptr %list, !tbaa !7
  %located = call i64 @.type_bits(ptr %descriptor)
  %wide = zext i32 %class to i64
  %sized = shl i64 %wide, 32
  %counted = or i64 %sized, 1
  %bits = or i64 %located, %counted
  %header = getelementptr inbounds i8, ptr %object, i64 -8
  store i64 %bits, ptr %header, !tbaa !1
  ret ptr %object
refill:
  %fresh = call ptr @sfnd.object_new(ptr %descriptor)
  ret ptr %fresh
}

define internal i32 @.count(ptr %object) inlinehint nounwind #0 {
  %header = getelementptr inbounds i8, ptr %object, i64 -8
  %count = load atomic i32, ptr %header unordered, align 4, !tbaa !1
  ret i32 %count
}

define internal void @.set_count(ptr %object, i32 %count) inlinehint nounwind #0 {
  %header = getelementptr inbounds i8, ptr %object, i64 -8
  store atomic i32 %count, ptr %header unordered, align 4, !tbaa !1
  ret void
}

define internal void @.retain(ptr %object) inlinehint nounwind #0 {
  %null = icmp eq ptr %object, null
  br i1 %null, label %done, label %read
read:
  %count = call i32 @.count(ptr %object)
  %local = icmp sgt i32 %count, 0
  br i1 %local, label %raise, label %other
raise:
  %more = add i32 %count, 1
  call void @.set_count(ptr %object, i32 %more)
  ret void
other:
  %uncounted = icmp eq i32 %count, 0
  br i1 %uncounted, label %done, label %shared
shared:
  call void @sfnd.retain_shared(ptr %object)
  ret void
done:
  ret void
}

define internal ptr @.retain_string(ptr %data, i64 %length) inlinehint nounwind #0 {
  %null = icmp eq ptr %data, null
  br i1 %null, label %done, label %read
read:
  %count = call i32 @.count(ptr %data)
  %local = icmp sgt i32 %count, 0
  br i1 %local, label %raise, label %other
raise:
  %more = add i32 %count, 1
  call void @.set_count(ptr %data, i32 %more)
  ret ptr %data
other:
  %at = getelementptr inbounds i8, ptr %data, i64 -4
  %tag = load i32, ptr %at, !tbaa !1
  %literal = icmp eq i32 %tag, 0
  br i1 %literal, label %done, label %slow
slow:
  %kept = call ptr @sfnd.string_retain(ptr %data, i64 %length)
  ret ptr %kept
done:
  ret ptr %data
}

define internal { ptr, ptr } @.retain_ref(ptr %address, ptr %owner, ptr %descriptor) inlinehint nounwind #0 {
entry:
  %owned = icmp ne ptr %owner, null
  br i1 %owned, label %retain, label %ownerless
retain:
  call void @.retain(ptr %owner)
  br label %done
ownerless:
  %null = icmp eq ptr %address, null
  br i1 %null, label %done, label %clone, !prof !9
clone:
  %copy = call ptr @sfnd.object_clone(ptr %descriptor, ptr %address)
  br label %done
done:
  %kept = phi ptr [ %address, %retain ], [ %address, %ownerless ], [ %copy, %clone ]
  %keeper = phi ptr [ %owner, %retain ], [ %owner, %ownerless ], [ %copy, %clone ]
  %half = insertvalue { ptr, ptr } poison, ptr %kept, 0
  %both = insertvalue { ptr, ptr } %half, ptr %keeper, 1
  ret { ptr, ptr } %both
}

; The last parameter takes an object whose count is 1, or is shared.
define internal void @.release(ptr %object, ptr %last) inlinehint nounwind #0 {
  %null = icmp eq ptr %object, null
  br i1 %null, label %done, label %read
read:
  %count = call i32 @.count(ptr %object)
  %survives = icmp sgt i32 %count, 1
  br i1 %survives, label %lower, label %other
lower:
  %less = sub i32 %count, 1
  call void @.set_count(ptr %object, i32 %less)
  ret void
other:
  %uncounted = icmp eq i32 %count, 0
  br i1 %uncounted, label %done, label %slow
slow:
  call void %last(ptr %object)
  ret void
done:
  ret void
}

; The bits of a header that tell the type of a value, or of an array's elements.
define internal i64 @.type_bits(ptr %descriptor) inlinehint nounwind #0 {
  %to = ptrtoint ptr %descriptor to i64
  %from = ptrtoint ptr @sfnd.descriptor_base to i64
  %distance = sub i64 %to, %from
  %located = shl i64 %distance, 39
  ret i64 %located
}

define internal i1 @.is_sole(ptr %address, ptr %owner, ptr %descriptor) inlinehint nounwind #0 {
  %whole = icmp eq ptr %address, %owner
  %present = icmp ne ptr %owner, null
  %object = and i1 %whole, %present
  br i1 %object, label %read, label %other
read:
  %header = getelementptr inbounds i8, ptr %owner, i64 -8
  %bits = load atomic i64, ptr %header unordered, align 8, !tbaa !1
  ; Keep the count and the type.
  %known = and i64 %bits, -17587891077121
  %type = call i64 @.type_bits(ptr %descriptor)
  %wanted = or i64 %type, 1
  %sole = icmp eq i64 %known, %wanted
  ret i1 %sole
other:
  ret i1 false
}

define internal i1 @.is_uncounted(ptr %object) inlinehint nounwind #0 {
  %null = icmp eq ptr %object, null
  br i1 %null, label %none, label %read
read:
  %count = call i32 @.count(ptr %object)
  %uncounted = icmp eq i32 %count, 0
  ret i1 %uncounted
none:
  ret i1 false
}

define internal void @.share(ptr %object) nounwind #0 {
  %null = icmp eq ptr %object, null
  br i1 %null, label %done, label %read
read:
  %count = call i32 @.count(ptr %object)
  %local = icmp sgt i32 %count, 0
  br i1 %local, label %mark, label %done
mark:
  call void @sfnd.share(ptr %object)
  ret void
done:
  ret void
}

define internal i1 @.threads_run() inlinehint nounwind #0 {
  %flag = load i8, ptr @sfnd.threads_flag, !tbaa !7
  %running = icmp ne i8 %flag, 0
  ret i1 %running
}

; The runtime decides for an owner that is unknown or has the watched bit.
define internal i1 @.is_shared(ptr %owner) inlinehint nounwind #0 {
  %null = icmp eq ptr %owner, null
  br i1 %null, label %ask, label %read
read:
  %count = call i32 @.count(ptr %owner)
  %at = getelementptr inbounds i8, ptr %owner, i64 -4
  %tag = load i32, ptr %at, !tbaa !1
  %watched = and i32 %tag, 2048
  %ordinary = icmp eq i32 %watched, 0
  br i1 %ordinary, label %known, label %ask, !prof !9
known:
  %shared = icmp slt i32 %count, 0
  ret i1 %shared
ask:
  %answer = call zeroext i1 @sfnd.note_write(ptr %owner)
  ret i1 %answer
}

define internal void @.enter_global() inlinehint nounwind #0 {
  %running = call i1 @.threads_run()
  br i1 %running, label %lock, label %done
lock:
  call void @sfnd.lock_globals()
  ret void
done:
  ret void
}

define internal void @.leave_global() inlinehint nounwind #0 {
  %running = call i1 @.threads_run()
  br i1 %running, label %unlock, label %done
unlock:
  call void @sfnd.unlock_globals()
  ret void
done:
  ret void
}

define internal void @.check_null(i1 %null, ptr %file, i64 %line) inlinehint nounwind #0 {
  br i1 %null, label %fail, label %done
fail:
  call void @sfnd.panic_null(ptr %file, i64 %line)
  unreachable
done:
  ret void
}

define internal void @.check_divisor(i1 %zero, ptr %file, i64 %line) inlinehint nounwind #0 {
  br i1 %zero, label %fail, label %done
fail:
  call void @sfnd.panic_division(ptr %file, i64 %line)
  unreachable
done:
  ret void
}

; Gives the array's data. That is loaded before the check, so that it can leave a loop even if the check cannot.
define internal ptr @.check_index(ptr %array, i64 %index, ptr %file, i64 %line) inlinehint nounwind #0 {
  %data = load ptr, ptr %array, !tbaa !3
  %at = getelementptr inbounds i8, ptr %array, i64 8
  %length = load i64, ptr %at, !tbaa !5, !range !10
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %done, label %fail
fail:
  call void @sfnd.panic_bounds(i64 %index, i64 %length, ptr %file, i64 %line)
  unreachable
done:
  ret ptr %data
}

; The same, for an index that moves in step with a loop's counter. Whether all of the loop's turns stay inside does not
; depend on the turn, so the optimiser makes a copy of the loop with no check, which it can vectorise.
define internal ptr @.check_run(ptr %array, i64 %index, i64 %counter, i64 %start, i64 %end, ptr %file, i64 %line) alwaysinline nounwind #0 {
  %data = load ptr, ptr %array, !tbaa !3
  %at = getelementptr inbounds i8, ptr %array, i64 8
  %length = load i64, ptr %at, !tbaa !5, !range !10
  %shift = sub i64 %index, %counter
  %first = add i64 %shift, %start
  %turns = sub i64 %end, %start
  %room = call i64 @llvm.usub.sat.i64(i64 %length, i64 %first)
  %all = icmp ule i64 %turns, %room
  br i1 %all, label %done, label %one, !prof !9
one:
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %done, label %fail
fail:
  call void @sfnd.panic_bounds(i64 %index, i64 %length, ptr %file, i64 %line)
  unreachable
done:
  ret ptr %data
}

; Adds an uninitialised element for which there is room, and gives its index.
define internal i64 @.lengthen(ptr %array) alwaysinline nounwind #0 {
  %at = getelementptr inbounds i8, ptr %array, i64 8
  %length = load i64, ptr %at, !tbaa !5, !range !10
  %longer = add nuw nsw i64 %length, 1
  store i64 %longer, ptr %at, !tbaa !5
  ret i64 %length
}

; Adds an uninitialised element, and gives its index.
define internal i64 @.extend(ptr %array) inlinehint nounwind #0 {
  %at = getelementptr inbounds i8, ptr %array, i64 8
  %length = load i64, ptr %at, !tbaa !5, !range !10
  %room = getelementptr inbounds i8, ptr %array, i64 16
  %capacity = load i64, ptr %room, !tbaa !5
  %fits = icmp slt i64 %length, %capacity
  br i1 %fits, label %done, label %grow, !prof !9
grow:
  call void @sfnd.array_grow(ptr %array)
  br label %done
done:
  %longer = add nuw nsw i64 %length, 1
  store i64 %longer, ptr %at, !tbaa !5
  ret i64 %length
}

; Makes an empty array with no count in a block of the frame.
define internal ptr @.stack_array(ptr %block, ptr %descriptor, ptr %data, i64 %capacity) alwaysinline nounwind #0 {
  %type = call i64 @.type_bits(ptr %descriptor)
  ; The shape of an array, and the class of what is not counted.
  %bits = or i64 %type, 2203318222848
  store i64 %bits, ptr %block, !tbaa !1
  %array = getelementptr inbounds i8, ptr %block, i64 8
  store ptr %data, ptr %array, !tbaa !3
  %length = getelementptr inbounds i8, ptr %array, i64 8
  store i64 0, ptr %length, !tbaa !5
  %room = getelementptr inbounds i8, ptr %array, i64 16
  store i64 %capacity, ptr %room, !tbaa !5
  ret ptr %array
}

; There is nothing to do if the array still has the data that it began with.
define internal void @.drop_elements(ptr %array, ptr %first) alwaysinline nounwind #0 {
  %data = load ptr, ptr %array, !tbaa !3
  %unmoved = icmp eq ptr %data, %first
  br i1 %unmoved, label %done, label %heap
heap:
  call void @sfnd.let_go_of_buffer(ptr %array)
  ret void
done:
  ret void
}

; A buffer is one word, then the elements.
define internal ptr @.hold_elements(ptr %array) inlinehint nounwind #0 {
  %data = load ptr, ptr %array, !tbaa !3
  %empty = icmp eq ptr %data, null
  %before = getelementptr i8, ptr %data, i64 -8
  %buffer = select i1 %empty, ptr null, ptr %before
  call void @.retain(ptr %buffer)
  ret ptr %buffer
}

define internal ptr @.byte_string(i64 %byte) inlinehint nounwind #0 {
  %data = getelementptr inbounds [16 x i8], ptr @sfnd.byte_strings, i64 %byte, i64 8
  ret ptr %data
}

; Out of range it gives the string of byte 0 with no length, which is "".
define internal { ptr, i64 } @.byte_at(ptr %data, i64 %length, i64 %index) inlinehint nounwind #0 {
entry:
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %read, label %done, !prof !9
read:
  %at = getelementptr inbounds i8, ptr %data, i64 %index
  %narrow = load i8, ptr %at
  %wide = zext i8 %narrow to i64
  br label %done
done:
  %byte = phi i64 [ %wide, %read ], [ 0, %entry ]
  %size = phi i64 [ 1, %read ], [ 0, %entry ]
  %text = call ptr @.byte_string(i64 %byte)
  %half = insertvalue { ptr, i64 } poison, ptr %text, 0
  %both = insertvalue { ptr, i64 } %half, i64 %size, 1
  ret { ptr, i64 } %both
}

define internal void @.copy_text(ptr %to, ptr %from, i64 %length) inlinehint nounwind #0 {
  %single = icmp eq i64 %length, 1
  br i1 %single, label %byte, label %bytes
byte:
  %only = load i8, ptr %from
  store i8 %only, ptr %to
  ret void
bytes:
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 %length, i1 false)
  ret void
}

define internal i1 @.ends_equal(ptr %left, ptr %right, i64 %last, i64 %width) alwaysinline nounwind #0 {
  %left.end = getelementptr inbounds i8, ptr %left, i64 %last
  %right.end = getelementptr inbounds i8, ptr %right, i64 %last
  %heads = call i32 @memcmp(ptr %left, ptr %right, i64 %width)
  %tails = call i32 @memcmp(ptr %left.end, ptr %right.end, i64 %width)
  %same.heads = icmp eq i32 %heads, 0
  %same.tails = icmp eq i32 %tails, 0
  %same = and i1 %same.heads, %same.tails
  ret i1 %same
}

define internal i1 @.strings_equal(ptr %left, i64 %length, ptr %right, i64 %other) inlinehint nounwind #0 {
  %alike = icmp eq i64 %length, %other
  br i1 %alike, label %sized, label %differ
sized:
  %empty = icmp eq i64 %other, 0
  br i1 %empty, label %equal, label %first
first:
  %a = load i8, ptr %left
  %b = load i8, ptr %right
  %starts = icmp eq i8 %a, %b
  br i1 %starts, label %started, label %differ
started:
  %single = icmp eq i64 %other, 1
  br i1 %single, label %equal, label %several
several:
  ; From 8 to 16 bytes are two words that overlap, and from 4 to 7 two half words.
  %past8 = sub i64 %other, 8
  %words = icmp ule i64 %past8, 8
  br i1 %words, label %by8, label %shorter
by8:
  %same8 = call i1 @.ends_equal(ptr %left, ptr %right, i64 %past8, i64 8)
  ret i1 %same8
shorter:
  %past4 = sub i64 %other, 4
  %halves = icmp ult i64 %past4, 4
  br i1 %halves, label %by4, label %rest
by4:
  %same4 = call i1 @.ends_equal(ptr %left, ptr %right, i64 %past4, i64 4)
  ret i1 %same4
rest:
  %order = call i32 @memcmp(ptr %left, ptr %right, i64 %other)
  %same = icmp eq i32 %order, 0
  ret i1 %same
equal:
  ret i1 true
differ:
  ret i1 false
}

; LLVM calls these two to round to bf16, and libgcc has them only from version 13. A half lies in the same register.
define weak half @__truncsfbf2(float %x) nounwind #0 {
  %bits = bitcast float %x to i32
  %kept = lshr i32 %bits, 16
  %odd = and i32 %kept, 1
  %bias = add i32 %odd, 32767
  %raised = add i32 %bits, %bias
  %rounded = lshr i32 %raised, 16
  %nan = fcmp uno float %x, 0.0
  %wide = select i1 %nan, i32 32704, i32 %rounded
  %narrow = trunc i32 %wide to i16
  %result = bitcast i16 %narrow to half
  ret half %result
}

; The bits that a float cannot hold become one sticky bit, so that rounding twice does no harm.
define weak half @__truncdfbf2(double %x) nounwind #0 {
  %bits = bitcast double %x to i64
  %low = and i64 %bits, 68719476735
  %sticky = add i64 %low, 68719476735
  %both = or i64 %bits, %sticky
  %high = and i64 %both, -68719476736
  %short = bitcast i64 %high to double
  %single = fptrunc double %short to float
  %result = call half @__truncsfbf2(float %single)
  ret half %result
}
