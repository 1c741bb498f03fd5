; The host runs a kernel with a carry that feeds both a mask and another add. In a block that is
; never reached, the x86 backend aborts on that if it is given the overflow intrinsics.
; RUN: gcn-fuzz --stock=only --targets=gfx1100 %s | FileCheck %s
; CHECK: kernels: 1, agree: 1,

define { i32, i1 } @chain(ptr addrspace(1) %output, i1 %bit) {
entry:
  %never = icmp ugt i16 0, 0
  br i1 %never, label %then, label %else
then:
  %first = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 -2, i32 1)
  %sum = extractvalue { i32, i1 } %first, 0
  %carry.in = zext i1 %bit to i32
  %first.carry = extractvalue { i32, i1 } %first, 1
  %second = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %sum, i32 %carry.in)
  %second.carry = extractvalue { i32, i1 } %second, 1
  %carry = or i1 %first.carry, %second.carry
  %mask = sext i1 %carry to i32
  store i32 %mask, ptr addrspace(1) %output
  %carry.out = zext i1 %carry to i32
  %third = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 1, i32 %carry.out)
  ret { i32, i1 } %third
else:
  ret { i32, i1 } zeroinitializer
}

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %third = call { i32, i1 } @chain(ptr addrspace(1) %output, i1 true)
  %top = extractvalue { i32, i1 } %third, 0
  %next = getelementptr i32, ptr addrspace(1) %output, i32 1
  store i32 %top, ptr addrspace(1) %next
  ret void
}
