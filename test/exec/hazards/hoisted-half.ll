; A copy into the low half of a VGPR leaves a loop whose header lists only the high half as live.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mcpu=gfx1100 -filetype=obj -gcn-stats %s -o %t.o 2>&1 | FileCheck %s
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

; CHECK: hoist-invariant

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %u, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %x = mul i32 %id, 123456789
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %v = phi i32 [%x, %entry], [%word, %loop]
  %lo = trunc i32 %u to i16
  %top = lshr i32 %v, 16
  %hi = trunc i32 %top to i16
  %half = insertelement <2 x i16> poison, i16 %lo, i32 0
  %pair = insertelement <2 x i16> %half, i16 %hi, i32 1
  %word = bitcast <2 x i16> %pair to i32
  store volatile i32 %word, ptr addrspace(1) %q
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  ret void
}
