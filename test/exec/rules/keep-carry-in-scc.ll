; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --buffer out:i64:4 --arg @out --arg i64=-2 --arg i64=3 --arg i64=1 \
; DEFINE:     --print out \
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
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-stats %s -o /dev/null 2>&1 \
; RUN:   | grep -w keep-carry-in-scc

; The sum where it fits, and otherwise an xor or the nearest bound. The xor sets SCC.
; CHECK: out = -3 -1 2 0

define amdgpu_kernel void @selects(ptr addrspace(1) %out, i64 %large, i64 %three, i64 %one) {
  %pair0 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %large, i64 %three)
  %sum0 = extractvalue {i64, i1} %pair0, 0
  %carry0 = extractvalue {i64, i1} %pair0, 1
  %xor0 = xor i64 %large, %three
  %r0 = select i1 %carry0, i64 %xor0, i64 %sum0
  %at0 = getelementptr i64, ptr addrspace(1) %out, i32 0
  store i64 %r0, ptr addrspace(1) %at0
  %pair1 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %large, i64 %one)
  %sum1 = extractvalue {i64, i1} %pair1, 0
  %carry1 = extractvalue {i64, i1} %pair1, 1
  %xor1 = xor i64 %one, %three
  %r1 = select i1 %carry1, i64 %xor1, i64 %sum1
  %at1 = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %r1, ptr addrspace(1) %at1
  %r2 = call i64 @llvm.usub.sat.i64(i64 %three, i64 %one)
  %at2 = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %r2, ptr addrspace(1) %at2
  %r3 = call i64 @llvm.usub.sat.i64(i64 %one, i64 %three)
  %at3 = getelementptr i64, ptr addrspace(1) %out, i32 3
  store i64 %r3, ptr addrspace(1) %at3
  ret void
}
