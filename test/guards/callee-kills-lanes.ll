; A lane that the callee kills stays dead, although it was active at the `if`.
; DEFINE: %{run} = gcn-run --threads=4 --buffer out:u32:4 --arg @out --print out \
; DEFINE:   | FileCheck %s --match-full-lines
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o - | %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %s -o - | %{run}
; CHECK: out = 7 7 7 0

define internal void @drop_odd(i32 %x) noinline {
  %bit = and i32 %x, 1
  %keep = icmp eq i32 %bit, 0
  call void @llvm.amdgcn.kill(i1 %keep)
  ret void
}
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %low = icmp ult i32 %id, 2
  br i1 %low, label %else, label %then
then:
  call void @drop_odd(i32 %id)
  br label %end
else:
  store volatile i32 5, ptr addrspace(1) %slot
  br label %end
end:
  store volatile i32 7, ptr addrspace(1) %slot
  ret void
}
