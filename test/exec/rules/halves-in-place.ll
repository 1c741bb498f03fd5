; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --threads=2 --buffer out:i64:2=4294967295,8589934593 --arg @out --print out \
; DEFINE:   | FileCheck %s --match-full-lines
; REDEFINE: %{flags} = -mcpu=gfx900
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx900 -O0
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1100
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1200 -global-isel
; RUN: %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-stats %s -o /dev/null 2>&1 \
; RUN:   | grep -w halves-in-place

; x + (x >> 1). Only lane 0 carries between the halves.
; CHECK: out = 6442450942 12884901889

define amdgpu_kernel void @sums(ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  %x = load i64, ptr addrspace(1) %at
  %half = lshr i64 %x, 1
  %sum = add i64 %x, %half
  store i64 %sum, ptr addrspace(1) %at
  ret void
}
