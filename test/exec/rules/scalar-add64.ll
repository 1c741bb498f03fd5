; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --buffer out:i64:3 --arg @out \
; DEFINE:     --arg i64=8589934591 --arg i64=8589934593 --print out \
; DEFINE:   | FileCheck %s --match-full-lines
; REDEFINE: %{flags} = -mcpu=gfx803
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx900 -O0
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx942
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1030 -mattr=+wavefrontsize64
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1100
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1200
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1200 -global-isel
; RUN: %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-stats %s -o /dev/null 2>&1 \
; RUN:   | grep -w scalar-add64

; Each result carries or borrows between its halves.
; CHECK: out = 17179869184 2 23622320127

define amdgpu_kernel void @sums(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  %difference = sub i64 %b, %a
  %offset = add i64 %a, 15032385536
  %at0 = getelementptr i64, ptr addrspace(1) %out, i32 0
  store i64 %sum, ptr addrspace(1) %at0
  %at1 = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %difference, ptr addrspace(1) %at1
  %at2 = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %offset, ptr addrspace(1) %at2
  ret void
}
