; A loop's exit condition comes from v_readfirstlane_b32, and has bits set in inactive lanes. Stock
; leaves out the AND with EXEC, so lanes that never entered the loop store behind it.
; RUN: %llc -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: llc -O0 -mcpu=gfx1030 -filetype=obj %s -o %t.plain.o
; RUN: gcn-run --compare %t.plain.o %t.o --module=%s

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %in = icmp ult i32 %id, 4
  br i1 %in, label %loop, label %end
loop:
  %v = phi i32 [-1, %entry], [%w, %loop]
  %w = or i32 %v, %id
  %r = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %w)
  %c = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %r)
  br i1 %c, label %after, label %loop
after:
  store volatile i32 7, ptr addrspace(1) %q
  br label %end
end:
  ret void
}
