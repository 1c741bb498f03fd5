; B computes the right values here, but breaks a rule. The assembly hides that from the compiler.
; RUN: %side_a %s > %t.ll && %compile -mcpu=gfx900 %t.ll -o %t.a.o
; RUN: %side_b %s | %compile -mcpu=gfx900 -o %t.b.o
; RUN: not gcn-run --compare %t.a.o %t.b.o --module %t.ll | FileCheck %s

; CHECK: differs {{.*}} a_saved_sgpr
; CHECK-NEXT: B does not restore s48
define void @a_saved_sgpr() {
  call void asm sideeffect "s_mov_b32 s48, 0", ""() ; B
  ret void
}

; CHECK: differs {{.*}} b_saved_vgpr
; CHECK-NEXT: B does not restore v40 in lane 0
define void @b_saved_vgpr() {
  call void asm sideeffect "v_mov_b32 v40, 0", ""() ; B
  ret void
}

; Every VGPR keeps its inactive lanes.
; CHECK: differs {{.*}} c_inactive_lane
; CHECK-NEXT: B does not restore v1 in lane 63
define void @c_inactive_lane() {
  call void asm sideeffect "v_writelane_b32 v1, 0, 63", ""() ; B
  ret void
}

; CHECK: same {{.*}} d_free_registers
define void @d_free_registers() {
  call void asm sideeffect "s_mov_b32 s40, 0\0Av_mov_b32 v39, 0", ""() ; B
  call void asm sideeffect "s_mov_b32 s48, 0\0Av_mov_b32 v40, 0", "~{s48},~{v40}"() ; B
  ret void
}

; CHECK: differs {{.*}} e_stack_pointer
; CHECK-NEXT: B does not restore s32
define void @e_stack_pointer() {
  call void asm sideeffect "s_add_u32 s32, s32, 256", ""() ; B
  ret void
}

; CHECK: differs {{.*}} f_undeclared_vgpr
; CHECK-NEXT: v_mov_b32_e32 v9, 0: v9 is beyond the 4 that the kernel declares
define amdgpu_kernel void @f_undeclared_vgpr() {
  call void asm sideeffect "v_mov_b32 v9, 0", ""() ; B
  ret void
}

; CHECK: differs {{.*}} g_undeclared_sgpr
; CHECK-NEXT: s_mov_b32 s60, 0: s60 is beyond the {{[0-9]+}} that the kernel declares
define amdgpu_kernel void @g_undeclared_sgpr() {
  call void asm sideeffect "s_mov_b32 s60, 0", ""() ; B
  ret void
}

; CHECK: differs {{.*}} h_missing_wait
; CHECK-NEXT: a wait is missing: a load is still filling v
define amdgpu_kernel void @h_missing_wait(ptr addrspace(1) %buffer) {
  %value = call i32 asm "global_load_dword $0, $1, off\0As_waitcnt vmcnt(0)", "=v,v"(ptr addrspace(1) %buffer) ; A
  %value = call i32 asm "global_load_dword $0, $1, off", "=v,v"(ptr addrspace(1) %buffer) ; B
  store i32 %value, ptr addrspace(1) %buffer
  ret void
}
