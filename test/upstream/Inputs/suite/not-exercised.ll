; RUN: opt -S %s | FileCheck %s
; RUN: llc -mtriple=r600 -mcpu=redwood -stop-after=safe-stack %s -o - | FileCheck %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel -stop-after=irtranslator %s -o - | FileCheck %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -enable-new-pm -stop-after=amdgpu-isel %s -o - | FileCheck %s
; CHECK: xor i32

define i32 @elsewhere(i32 %a, i32 %b) {
  %result = xor i32 %a, %b
  ret i32 %result
}
