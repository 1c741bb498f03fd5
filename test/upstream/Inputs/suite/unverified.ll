; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o - | FileCheck %s
; PLUGIN-SHELL: case $* in *-verify-m*) echo "*** Bad machine code: mock ***" >&2; exit 1; esac
; CHECK: v_xor_b32_e32

define i32 @unverified(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}
