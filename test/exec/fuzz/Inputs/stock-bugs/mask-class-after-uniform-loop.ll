; gfx1030:wave64. A lane mask that is read both in a loop and after it gets a class that includes
; EXEC, which its v_cndmask_b32 does not take. That fails to verify after instruction selection.

define amdgpu_kernel void @seed1(ptr addrspace(1) %0, ptr addrspace(4) %1) {
entry:
  %2 = call i32 @llvm.amdgcn.workitem.id.x()
  %lane.input = getelementptr inbounds [256 x i8], ptr addrspace(4) %1, i32 %2
  %3 = load i32, ptr addrspace(4) %1, align 4
  %4 = and i32 %3, 3
  %5 = getelementptr inbounds i8, ptr addrspace(4) %lane.input, i32 76
  %6 = load i32, ptr addrspace(4) %5, align 4
  br label %loop
loop:
  %7 = phi i32 [ %6, %entry ], [ %11, %join ]
  %8 = select i1 false, i32 1275087872, i32 %7
  br label %join
exit:
  %9 = zext i1 %10 to i32
  store i32 %9, ptr addrspace(1) %0, align 4
  ret void
then:
  br label %join
join:
  %10 = icmp slt i32 %8, -536870913
  %11 = select i1 %10, i32 -8, i32 -1456461714
  %12 = icmp ult i32 0, %4
  br i1 %12, label %loop, label %exit
}
