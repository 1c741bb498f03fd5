; An error that the test expects, and a call that would write beside its input.
; RUN: not llc -mtriple=amdgcn -mcpu=gfx900 -filetype=nonsense %s 2>&1 | FileCheck %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s
; CHECK: Cannot find option named 'nonsense'

define i32 @rejected(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}
