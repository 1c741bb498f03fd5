; gfx1030:wave64. A lane mask that is read both in a loop and after it gets a class that includes
; EXEC, which its v_cndmask_b32 does not take. That fails to verify after instruction selection.

define amdgpu_kernel void @seed1(i64 %unused, i1 %done) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %value = phi i32 [ %lane, %entry ], [ %next, %latch ]
  br label %latch
exit:
  %result = zext i1 %mask to i32
  store i32 %result, ptr addrspace(1) null
  ret void
latch:
  %mask = icmp sgt i32 %value, 0
  %next = select i1 %mask, i32 1, i32 0
  br i1 %done, label %exit, label %loop
}
