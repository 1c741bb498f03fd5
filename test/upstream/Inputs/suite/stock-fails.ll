; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o - | FileCheck %s
; CHECK: v_and_b32_e32

define i32 @wrong_check(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}
