; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o - | FileCheck %s
; PLUGIN-SHELL: kill -SEGV $$
; CHECK: v_xor_b32_e32

define i32 @crashes(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}
