; si-wqm takes a constant condition of a kill for all lanes or none. Stock LLVM 22 kills no lane here.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj %s -o - \
; RUN:   | gcn-run --threads=4 --buffer out:u32:4 --arg @out --print out \
; RUN:   | FileCheck %s --match-full-lines
; CHECK: out = 7 0 7 0
define amdgpu_kernel void @even_lanes(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %keep = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 5)
  call void @llvm.amdgcn.kill(i1 %keep)
  store i32 7, ptr addrspace(1) %slot
  ret void
}
