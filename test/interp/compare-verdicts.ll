; What --compare finds without help. Side B has a fault planted in each function that differs.
; RUN: %side_a %s > %t.ll && %compile -mcpu=gfx1030 %t.ll -o %t.a.o
; RUN: %side_b %s | %compile -mcpu=gfx1030 -o %t.b.o
; RUN: sh -c 'gcn-run --compare "$@"; echo "exit $?"' - %t.a.o %t.b.o --module %t.ll | FileCheck %s

; CHECK: same 100% of {{.*}} draws a_same
define amdgpu_kernel void @a_same(ptr addrspace(1) %out, i32 %x) {
  %y = mul i32 %x, 6 ; A
  %twice = shl i32 %x, 1 ; B
  %kept = call i32 asm "", "=s,0"(i32 %twice) ; B
  %y = mul i32 %kept, 3 ; B
  store i32 %y, ptr addrspace(1) %out
  ret void
}

; No random draw hits this number, so the search has to steer to it.
; CHECK-NEXT: differs {{.*}} b_behind_a_compare
; CHECK-NEXT: byte 8 of argument 1 (out): A stores 0x00000001 (work-item {{.*}}), B stores 0x00000002
; CHECK-NEXT: repeat with --draw=
define amdgpu_kernel void @b_behind_a_compare(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %key = load i32, ptr addrspace(1) %in
  %is_magic = icmp eq i32 %key, 123456789
  br i1 %is_magic, label %rare, label %end
rare:
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 1, ptr addrspace(1) %slot ; A
  store i32 2, ptr addrspace(1) %slot ; B
  br label %end
end:
  ret void
}

; The checksum is never stored. It shows only once both of its words match those in memory.
; CHECK-NEXT: differs {{.*}} b_checksum
; CHECK-NEXT: A stores 0x00000001 {{.*}}, B leaves
; CHECK-NEXT: repeat
define amdgpu_kernel void @b_checksum(ptr addrspace(1) %wanted, ptr addrspace(1) %found, i32 %x) {
  %odd = or i32 %x, 4097
  %first = mul i32 %odd, 2654435761
  %second = mul i32 %first, %first ; A
  %second = mul i32 %first, %odd ; B
  %words = load <2 x i32>, ptr addrspace(1) %wanted
  %low = extractelement <2 x i32> %words, i32 0
  %high = extractelement <2 x i32> %words, i32 1
  %turned = call i32 @llvm.fshl.i32(i32 %high, i32 %high, i32 7)
  %has_first = icmp eq i32 %first, %low
  %has_second = icmp eq i32 %second, %turned
  %is_match = and i1 %has_first, %has_second
  br i1 %is_match, label %match, label %end
match:
  store i32 1, ptr addrspace(1) %found
  br label %end
end:
  ret void
}

; CHECK-NEXT: differs {{.*}} c_at_the_edge
; CHECK-NEXT: the result, dword 0: A gives 0x00000005 {{.*}}, B gives 0x00000009
; CHECK-NEXT: repeat
define i32 @c_at_the_edge(i32 %x) {
  %is_low = icmp ult i32 %x, 70001 ; A
  %is_low = icmp ult i32 %x, 70000 ; B
  %result = select i1 %is_low, i32 5, i32 9
  ret i32 %result
}

; Only a second wave can show this one.
; CHECK-NEXT: differs {{.*}} d_between_waves
; CHECK-NEXT: of argument 0 (out)
; CHECK-NEXT: repeat
@tile = addrspace(3) global [128 x i32] poison
define amdgpu_kernel void @d_between_waves(ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="1,128" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store volatile i32 %id, ptr addrspace(3) %own
  call void @llvm.amdgcn.s.barrier()
  %partner = xor i32 %id, 64 ; A
  %partner = xor i32 %id, 96 ; B
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %partner
  %value = load volatile i32, ptr addrspace(3) %other
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %slot
  ret void
}

; CHECK-NEXT: differs {{.*}} e_behind_a_long_loop
; CHECK-NEXT: A stores 0x00004e20 {{.*}}, B stores 0x00004e1f
; CHECK-NEXT: repeat
define amdgpu_kernel void @e_behind_a_long_loop(ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = call i32 asm "s_add_u32 $0, $1, 1", "=s,s,~{scc}"(i32 %count)
  %is_done = icmp uge i32 %next, 20000
  br i1 %is_done, label %end, label %loop
end:
  store i32 %next, ptr addrspace(1) %out ; A
  store i32 %count, ptr addrspace(1) %out ; B
  ret void
}

; CHECK-NEXT: differs {{.*}} f_argument_of_undefined
; CHECK-NEXT: the call of elsewhere, dword 0: A gives 0x00000001 {{.*}}, B gives 0x00000002
; CHECK-NEXT: repeat
; CHECK-NEXT: hashed: call of elsewhere
declare void @elsewhere(i32)
define void @f_argument_of_undefined() {
  call void @elsewhere(i32 1) ; A
  call void @elsewhere(i32 2) ; B
  ret void
}

; CHECK-NEXT: not-run 0% {{.*}} g_endless
; CHECK-NEXT: A finishes on no draw: g_endless{{.*}} still running after
define amdgpu_kernel void @g_endless(ptr addrspace(1) %out) {
  br label %loop
loop:
  store volatile i32 1, ptr addrspace(1) %out
  br label %loop
}
; CHECK-NEXT: exit 4

; The draw that a report names shows the same difference, and --trace shows both sides' steps.
; DEFINE: %{one} = gcn-run --compare %t.a.o %t.b.o --function=b_behind_a_compare
; RUN: not %{one} > %t.first
; RUN: sed -n 's/.*repeat with //p' %t.first | not xargs %{one} --trace > %t.second 2> %t.trace
; RUN: tail -n 2 %t.first > %t.cause && tail -n 2 %t.second | diff %t.cause -
; RUN: FileCheck %s --check-prefix=TRACE < %t.trace
; TRACE: side A
; TRACE: global_store_dword
; TRACE: side B
; TRACE: global_store_dword

; RUN: gcn-run --compare %t.a.o %t.b.o --function=c_at_the_edge --json | FileCheck %s --check-prefix=JSON
; JSON: {"name": "c_at_the_edge", "kernel": false, "verdict": "not-run", "cause": "only the module's IR
