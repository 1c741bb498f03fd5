; VOP3 has no room for a 64-bit relocation. Stock LLVM 22 puts one there, which does not assemble.
; RUN: %llc -mtriple=amdgcn-amd-mesa3d -mcpu=gfx1250 %s -o %t.s
; RUN: llvm-mc -triple=amdgcn-amd-mesa3d -mcpu=gfx1250 %t.s | FileCheck %s
; CHECK: s_mov_b64 [[TABLE:s\[[0-9:]+\]]], table@abs64
; CHECK: v_lshl_add_u64 v[0:1], v[0:1], 2, [[TABLE]]

@table = external addrspace(1) global [64 x i32]

define ptr addrspace(1) @element(i64 %i) {
  %p = getelementptr i32, ptr addrspace(1) @table, i64 %i
  ret ptr addrspace(1) %p
}
