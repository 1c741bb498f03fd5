; gfx900:gisel. RegBankSelect puts a phi in an SGPR when all its inputs are, although the branch
; before it is divergent, so every lane gets the same value.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [2048 x i8], ptr addrspace(1) %output, i32 %lane
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %then, label %join
then:
  store volatile i32 0, ptr addrspace(1) %row
  br label %join
join:
  %value = phi i32 [ 1, %entry ], [ 2, %then ]
  store i32 %value, ptr addrspace(1) %row
  ret void
}
