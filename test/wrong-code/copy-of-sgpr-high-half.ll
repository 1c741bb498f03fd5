; The sign of x lies in the high half of an SGPR. Stock LLVM 22 reads the low half and stores 0, or
; crashes at -O0.
; DEFINE: %{run} = gcn-run --buffer out:u32:1 --arg @out --arg f32=-3 --arg u16=0x4000 --print out:x32 \
; DEFINE:   | FileCheck %s --match-full-lines
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %s -o - | %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1150 -filetype=obj %s -o - | %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 -filetype=obj %s -o - | %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -mattr=+real-true16 -filetype=obj %s -o - | %{run}
; CHECK: out = 0x00008000

define amdgpu_kernel void @sign(ptr addrspace(1) %out, float %x, half %y) {
  %zero = call float @llvm.copysign.f32(float 0.0, float %x)
  %h = fptrunc float %zero to half
  %r = fmul half %h, %y
  store half %r, ptr addrspace(1) %out
  ret void
}
