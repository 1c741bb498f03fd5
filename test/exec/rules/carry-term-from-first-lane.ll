; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --threads=2 --buffer out:i64:3=0,0,-1 --arg @out \
; DEFINE:     --arg i64=9141386507638288912 --arg i64=4886718345 --print out \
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
; RUN:   | grep -w carry-term-from-first-lane

; A uniform division starts from a reciprocal that only the vector unit can estimate. The last
; divisor also has a 16-bit part, which gfx11 loads into half a VGPR.
; CHECK: out = 1870659584 1255420432 1870634497

define amdgpu_kernel void @divide(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %quotient = udiv i64 %a, %b
  %remainder = urem i64 %a, %b
  %at0 = getelementptr i64, ptr addrspace(1) %out, i32 0
  store i64 %quotient, ptr addrspace(1) %at0
  %at1 = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %remainder, ptr addrspace(1) %at1
  %at2 = getelementptr i64, ptr addrspace(1) %out, i32 2
  %half = load volatile i16, ptr addrspace(1) %at2
  %part = zext i16 %half to i64
  %divisor = add i64 %b, %part
  %last = udiv i64 %a, %divisor
  store i64 %last, ptr addrspace(1) %at2
  ret void
}
