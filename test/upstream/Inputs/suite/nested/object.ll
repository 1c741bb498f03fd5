; RUN: llvm-as %s -o %t.bc
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: llvm-objdump -d %t.o | FileCheck %s
; RUN: llvm-dis < %t.bc | llc -mtriple=amdgcn -mcpu=gfx900 | FileCheck %s
; PLUGIN-FLAG: -opt-disable=si-shrink-instructions -opt-disable-enable-verbosity=0
; CHECK: v_xor_b32_e32

define i32 @in_object(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}
