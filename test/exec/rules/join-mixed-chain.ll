; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --threads=2 --buffer sum:i64:8 --buffer difference:i64:8 --arg @sum \
; DEFINE:     --arg @difference --arg i64=-1 --arg i64=1 --print sum --print difference \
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
; RUN:   | grep -w join-mixed-chain

; With a = -1 and b = 1, and the lowest 64 bits first, lane t computes
;   (a, a, t, a) + (b, 0, a, 0)   and   (0, 0, t, b) - (b, 0, 0, 0).
; The carry runs through two uniform words, into a divergent one, and on into a uniform one.
; CHECK: sum = 0 0 0 0 0 0 1 0
; CHECK: difference = -1 -1 -1 0 -1 -1 0 1

define amdgpu_kernel void @mixed(ptr addrspace(1) %sums, ptr addrspace(1) %differences, i64 %a,
                                 i64 %b) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %t0 = zext i32 %lane to i256
  %a0 = zext i64 %a to i256
  %b0 = zext i64 %b to i256
  %t2 = shl i256 %t0, 128
  %a1 = shl i256 %a0, 64
  %a2 = shl i256 %a0, 128
  %a3 = shl i256 %a0, 192
  %b3 = shl i256 %b0, 192

  %a01 = or i256 %a0, %a1
  %a013 = or i256 %a01, %a3
  %augend = or i256 %a013, %t2
  %addend = or i256 %b0, %a2
  %sum = add i256 %augend, %addend
  %sum.at = getelementptr [4 x i64], ptr addrspace(1) %sums, i32 %lane
  store i256 %sum, ptr addrspace(1) %sum.at

  %minuend = or i256 %t2, %b3
  %difference = sub i256 %minuend, %b0
  %difference.at = getelementptr [4 x i64], ptr addrspace(1) %differences, i32 %lane
  store i256 %difference, ptr addrspace(1) %difference.at
  ret void
}
