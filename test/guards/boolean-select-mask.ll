; si-optimize-exec-masking-pre-ra makes the second branch read the mask of the zero-extension. It
; cannot tell whether a physical register still holds that mask, and %low would overwrite VCC.
; DEFINE: %{cpu} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa -mcpu=%{cpu} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --threads=4 --buffer out:u32:4 --buffer flag:u32:8 --arg @out --arg @flag \
; DEFINE:     --arg f32=1 --arg f32=2 --arg u32=2 --print out --print flag \
; DEFINE:   | FileCheck %s --match-full-lines
; REDEFINE: %{cpu} = gfx803
; RUN: %{run}
; REDEFINE: %{cpu} = gfx900
; RUN: %{run}
; REDEFINE: %{cpu} = gfx942
; RUN: %{run}
; REDEFINE: %{cpu} = gfx1030
; RUN: %{run}
; REDEFINE: %{cpu} = gfx1100
; RUN: %{run}
; CHECK: out = 5 5 2 3
; CHECK: flag = 1 1 1 1 77 77 77 77

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %flag, float %a, float %b, i32 %n) optsize {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %square = fmul float %a, %a
  %c = fcmp olt float %square, %b
  %wide = zext i1 %c to i32
  %f = getelementptr i32, ptr addrspace(1) %flag, i32 %id
  store i32 %wide, ptr addrspace(1) %f
  %none = icmp eq i32 %n, 0
  br i1 %none, label %end, label %body
body:
  %low = icmp slt i32 %id, %n
  %v = select i1 %low, i32 5, i32 %id
  %o = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %v, ptr addrspace(1) %o
  br i1 %c, label %mark, label %end
mark:
  %g = getelementptr i32, ptr addrspace(1) %f, i32 4
  store i32 77, ptr addrspace(1) %g
  br label %end
end:
  ret void
}
