; RUN: %llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 %s -o - | FileCheck %s
; RUN: %llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 %s -o - | FileCheck %s

; A chain function receives no stack pointer. Its frame starts at address 0.
; CHECK-LABEL: chain:
; CHECK-NOT: s32
; CHECK: mov_b32{{.*}} v{{[0-9]+}}, 0x80
define amdgpu_cs_chain void @chain(ptr addrspace(3) %out) {
  %first = alloca [32 x i32], addrspace(5)
  %second = alloca i32, addrspace(5)
  store volatile ptr addrspace(5) %first, ptr addrspace(3) %out
  store volatile ptr addrspace(5) %second, ptr addrspace(3) %out
  ret void
}
