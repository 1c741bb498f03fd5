; Where A's result is undefined, a draw proves nothing, however the sides disagree.
; RUN: %side_a %s > %t.ll && %compile -mcpu=gfx900 %t.ll -o %t.a.o
; RUN: %side_b %s | %compile -mcpu=gfx900 -o %t.b.o
; RUN: gcn-run --compare %t.a.o %t.b.o --module %t.ll | FileCheck %s

; CHECK: not-run {{.*}} a_never_set
; CHECK-NEXT: A stores little but poison
define amdgpu_kernel void @a_never_set(ptr addrspace(1) %out) {
  %value = call i32 asm "", "={v5}"() ; A
  %value = add i32 1, 2 ; B
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; CHECK-NEXT: not-run {{.*}} b_traps
; CHECK-NEXT: the program trapped
define amdgpu_kernel void @b_traps(ptr addrspace(1) %out) {
  store volatile i32 1, ptr addrspace(1) %out ; A
  call void @llvm.trap()
  unreachable
}

; An index beyond the table reads this build's code.
; CHECK-NEXT: same 100% {{.*}} c_beyond_a_table
@table = addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
define amdgpu_kernel void @c_beyond_a_table(ptr addrspace(1) %out, i8 %index) {
  %wide = zext i8 %index to i32
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %wide
  %value = load i32, ptr addrspace(4) %entry
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; Each work-item's second store is to the place of its neighbour's first. Either may come last.
; CHECK-NEXT: same 100% {{.*}} d_race
define amdgpu_kernel void @d_race(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %far = getelementptr i32, ptr addrspace(1) %own, i32 3
  store volatile i32 1, ptr addrspace(1) %own ; A
  store volatile i32 2, ptr addrspace(1) %far
  store volatile i32 1, ptr addrspace(1) %own ; B
  ret void
}

; The address of a function is not the same in two builds.
; CHECK-NEXT: same 100% {{.*}} e_address_of_code
define amdgpu_kernel void @e_address_of_code(ptr addrspace(1) %out) {
  call void asm sideeffect ".fill 300, 4, 0xbf800000", ""() ; B
  store ptr @f_callee, ptr addrspace(1) %out
  ret void
}

define void @f_callee() {
  ret void
}
