; RUN: opt -passes=debugify -debugify-quiet %s -o %t.bc
; DEFINE: %{compile} = %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-passes=frame-index -o -
; RUN: %{compile} %s | FileCheck %s
; RUN: %{compile} %t.bc | FileCheck %s --check-prefixes=CHECK,DEBUG

; A new instruction has its user's line, and debug values do not stand in the way of reuse.
; DEBUG: .loc 1 3 1
; CHECK: v_lshrrev_b32_e64 [[BASE:v[0-9]+]], 6, s32
; CHECK-NOT: v_lshrrev
; DEBUG: .loc 1 5 1
; CHECK-NOT: v_lshrrev
; CHECK: v_add_u32_e32 v{{[0-9]+}}, [[BASE]], v2
; CHECK-NOT: v_lshrrev
define void @located(ptr addrspace(3) %out, i32 %m, i32 %n) {
  %a = alloca [8 x i32], addrspace(5)
  %b = alloca [8 x i32], addrspace(5)
  %in_a = getelementptr i8, ptr addrspace(5) %a, i32 %m
  store volatile ptr addrspace(5) %in_a, ptr addrspace(3) %out
  %in_b = getelementptr i8, ptr addrspace(5) %b, i32 %n
  store volatile ptr addrspace(5) %in_b, ptr addrspace(3) %out
  ret void
}
