define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %pinned = call i32 asm sideeffect "", "=v,0"(i32 %lane)
  %sum = add i32 %pinned, 1000
  %row = getelementptr [2048 x i8], ptr addrspace(1) %output, i32 %lane
  store i32 %sum, ptr addrspace(1) %row
  ret void
}
