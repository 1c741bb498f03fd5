; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --threads=2 --buffer out:i64:4 --arg @out \
; DEFINE:     --arg i64=4294967295 --arg i64=4294967296 --print out \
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
; RUN:   | grep -w vector-add64

; Only lane 1 carries or borrows between the halves.
; CHECK: out = 4294967295 4294967296 4294967296 4294967295

define amdgpu_kernel void @sums(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %t = zext i32 %lane to i64
  %row = getelementptr [2 x i64], ptr addrspace(1) %out, i32 %lane
  %sum = add i64 %a, %t
  %difference = sub i64 %b, %t
  %at0 = getelementptr i64, ptr addrspace(1) %row, i32 0
  store i64 %sum, ptr addrspace(1) %at0
  %at1 = getelementptr i64, ptr addrspace(1) %row, i32 1
  store i64 %difference, ptr addrspace(1) %at1
  ret void
}
