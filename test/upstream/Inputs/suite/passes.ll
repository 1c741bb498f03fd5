; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o - | FileCheck %s
; CHECK: v_xor_b32_e32 v0, v0, v1

define i32 @same(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}
