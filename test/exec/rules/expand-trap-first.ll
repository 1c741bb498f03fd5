; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --threads=2 --buffer out:i64:8 --arg @out --arg i64=4294967295 --arg i64=1 \
; DEFINE:     --print out \
; DEFINE:   | FileCheck %s --match-full-lines
; REDEFINE: %{flags} = -mcpu=gfx1100
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1100 -O0
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1100 -mattr=+wavefrontsize64
; RUN: %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -gcn-stats %s -o /dev/null 2>&1 \
; RUN:   | grep -w expand-trap-first

; Every kind of pseudo lies in a block after the trap, which is not taken.
; CHECK: out = 4294967296 4294967294 4294967295 1 4294967296 4294967294 4294967296 1

define amdgpu_kernel void @after_trap(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %zero = icmp eq i64 %b, 0
  br i1 %zero, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %t = zext i32 %lane to i64
  %scalar = add i64 %a, %b
  %carried = call i64 @llvm.usub.sat.i64(i64 %a, i64 %b)
  %vector = add i64 %a, %t
  %last = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %lane, i32 0)
  %reduced = zext i32 %last to i64
  %row = getelementptr [4 x i64], ptr addrspace(1) %out, i32 %lane
  %at0 = getelementptr i64, ptr addrspace(1) %row, i32 0
  store i64 %scalar, ptr addrspace(1) %at0
  %at1 = getelementptr i64, ptr addrspace(1) %row, i32 1
  store i64 %carried, ptr addrspace(1) %at1
  %at2 = getelementptr i64, ptr addrspace(1) %row, i32 2
  store i64 %vector, ptr addrspace(1) %at2
  %at3 = getelementptr i64, ptr addrspace(1) %row, i32 3
  store i64 %reduced, ptr addrspace(1) %at3
  ret void
}
