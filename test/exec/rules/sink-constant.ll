; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o %t.o \
; DEFINE:   && gcn-run --buffer out:i64:1=0 --arg @out --arg i64=1000 --arg i64=7 --print out %t.o \
; DEFINE:     | FileCheck %s --match-full-lines --check-prefix=SHORT \
; DEFINE:   && gcn-run --buffer out:i64:1=0 --arg @out --arg i64=70000000001 --arg i64=7 --print out %t.o \
; DEFINE:     | FileCheck %s --match-full-lines --check-prefix=LONG
; REDEFINE: %{flags} = -mcpu=gfx900
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1030 -mattr=+wavefrontsize64
; RUN: %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-stats %s -o /dev/null 2>&1 \
; RUN:   | grep -w sink-constant

; A division takes a short way if both numbers fit 32 bits. A constant mask says which way ran.
; SHORT: out = 142
; LONG: out = 10000000000

define amdgpu_kernel void @divide(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %quotient = udiv i64 %a, %b
  store i64 %quotient, ptr addrspace(1) %out
  ret void
}
