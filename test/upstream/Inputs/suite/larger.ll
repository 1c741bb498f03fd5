; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o - | FileCheck %s
; PLUGIN-FLAG: -opt-disable=si-shrink-instructions -opt-disable-enable-verbosity=0
; CHECK: v_xor_b32_e32

define i32 @long_form(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}
