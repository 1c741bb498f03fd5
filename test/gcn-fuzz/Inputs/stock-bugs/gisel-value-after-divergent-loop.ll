; gfx900:gisel. A phi that is uniform inside a divergent loop stays in an SGPR for its users after
; the loop, so every lane gets the last iteration's value.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [2048 x i8], ptr addrspace(1) %output, i32 %lane
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = phi <2 x i16> [ <i16 1, i16 2>, %entry ], [ zeroinitializer, %loop ]
  %next = add i32 %count, 1
  %again = icmp ult i32 %count, %lane
  br i1 %again, label %loop, label %exit
exit:
  store <2 x i16> %value, ptr addrspace(1) %row
  ret void
}
