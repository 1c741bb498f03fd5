; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o - | FileCheck %s
; PLUGIN-EDIT: s/v_sub_u32_e32 v0, v0, v1/v_subrev_u32_e32 v0, v1, v0/
; CHECK: v_sub_u32_e32 v0, v0, v1

define i32 @difference(i32 %a, i32 %b) {
  %result = sub i32 %a, %b
  ret i32 %result
}
