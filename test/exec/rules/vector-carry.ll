; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --threads=2 --buffer out:i64:4 --buffer in:i64=4294967296 --arg @out --arg @in \
; DEFINE:     --arg i64=-1 --arg i64=4294967295 --print out \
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
; RUN:   | grep -w vector-carry

; A volatile load puts a uniform value, 2^32, in VGPRs.
; CHECK: out = -1 8589934591 0 1

define amdgpu_kernel void @saturate(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %large,
                                    i64 %small) {
  %x0 = load volatile i64, ptr addrspace(1) %in
  %r0 = call i64 @llvm.uadd.sat.i64(i64 %x0, i64 %large)
  %at0 = getelementptr i64, ptr addrspace(1) %out, i32 0
  store i64 %r0, ptr addrspace(1) %at0
  %x1 = load volatile i64, ptr addrspace(1) %in
  %r1 = call i64 @llvm.uadd.sat.i64(i64 %x1, i64 %small)
  %at1 = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %r1, ptr addrspace(1) %at1
  %x2 = load volatile i64, ptr addrspace(1) %in
  %r2 = call i64 @llvm.usub.sat.i64(i64 %x2, i64 %large)
  %at2 = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %r2, ptr addrspace(1) %at2
  %x3 = load volatile i64, ptr addrspace(1) %in
  %r3 = call i64 @llvm.usub.sat.i64(i64 %x3, i64 %small)
  %at3 = getelementptr i64, ptr addrspace(1) %out, i32 3
  store i64 %r3, ptr addrspace(1) %at3
  ret void
}
