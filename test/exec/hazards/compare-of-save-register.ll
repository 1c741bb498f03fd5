; The compare's source is the register in which EXEC is saved, so no v_cmpx may stand behind the save.
; RUN: llc -mcpu=gfx1030 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s
; RUN: llc -mcpu=gfx1201 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mcpu=gfx1201 -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(i32 %n, i32 %m, ptr addrspace(1) %p) "amdgpu-flat-work-group-size"="32,32" {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %c = icmp slt i32 %t, %n
  %b = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  %lo = insertelement <2 x i32> poison, i32 %b, i32 0
  %both = insertelement <2 x i32> %lo, i32 %m, i32 1
  %wide = bitcast <2 x i32> %both to i64
  %tz = zext i32 %t to i64
  %shifted = lshr i64 %wide, %tz
  %k = trunc i64 %shifted to i32
  store volatile i32 %k, ptr addrspace(1) %q
  br i1 %c, label %then, label %end
then:
  %o = add nuw nsw i32 %t, 64
  %u = getelementptr i32, ptr addrspace(1) %p, i32 %o
  store volatile i32 %t, ptr addrspace(1) %u
  br label %end
end:
  %r = getelementptr i32, ptr addrspace(1) %p, i32 128
  store volatile i32 2, ptr addrspace(1) %r
  ret void
}
