; For a poison element, llc stores whatever a register holds. Only the IR tells that it is not meant.
; RUN: %side_a %s > %t.ll && %compile -mcpu=gfx900 %t.ll -o %t.a.o
; RUN: %side_b %s | %compile -mcpu=gfx900 -o %t.b.o
; RUN: not gcn-run --compare %t.a.o %t.b.o --module %t.ll | FileCheck %s
; RUN: not gcn-run --compare %t.a.o %t.b.o | FileCheck %s --check-prefix=WITHOUT-IR

; CHECK: same 100% {{.*}} a_insertion
; WITHOUT-IR: differs {{.*}} a_insertion
define amdgpu_kernel void @a_insertion(ptr addrspace(1) %out, i32 %x) {
  call void asm sideeffect ".irp reg,v0,v1,v2,v3\0Av_mov_b32 \\reg, 1\0A.endr", "~{v[0:3]}"()
  %vector = insertelement <2 x i32> poison, i32 %x, i32 0 ; A
  %vector = insertelement <2 x i32> splat (i32 77), i32 %x, i32 0 ; B
  store volatile <2 x i32> %vector, ptr addrspace(1) %out
  ret void
}

; CHECK: same 100% {{.*}} b_shuffle
; WITHOUT-IR: differs {{.*}} b_shuffle
define amdgpu_kernel void @b_shuffle(ptr addrspace(1) %out, <2 x i32> %x) {
  call void asm sideeffect ".irp reg,v0,v1,v2,v3,v4\0Av_mov_b32 \\reg, 1\0A.endr", "~{v[0:4]}"()
  %vector = shufflevector <2 x i32> %x, <2 x i32> splat (i32 77), <4 x i32> <i32 0, i32 poison, i32 1, i32 poison> ; A
  %vector = shufflevector <2 x i32> %x, <2 x i32> splat (i32 77), <4 x i32> <i32 0, i32 2, i32 1, i32 2> ; B
  store volatile <4 x i32> %vector, ptr addrspace(1) %out
  ret void
}

; The elements beside it still count.
; CHECK: differs {{.*}} c_neighbour
; CHECK-NEXT: byte 4 of argument 0 (out): A stores 0x00000005 {{.*}}, B stores 0x00000006
define amdgpu_kernel void @c_neighbour(ptr addrspace(1) %out, i32 %x) {
  call void asm sideeffect ".irp reg,v0,v1,v2,v3,v4\0Av_mov_b32 \\reg, 1\0A.endr", "~{v[0:4]}"()
  %vector = insertelement <3 x i32> <i32 poison, i32 5, i32 0>, i32 %x, i32 2 ; A
  %vector = insertelement <3 x i32> <i32 77, i32 6, i32 0>, i32 %x, i32 2 ; B
  store volatile <3 x i32> %vector, ptr addrspace(1) %out
  ret void
}
