; gfx900. A select of the constant that its compare tests takes the compared value instead. That
; is wrong for `one`, which is also false for a NaN.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [2048 x i8], ptr addrspace(1) %output, i32 %lane
  %bits = call i32 asm sideeffect "", "=v,0"(i32 -1)
  %nan = bitcast i32 %bits to float
  %differs = fcmp one float %nan, 16.0
  %value = select i1 %differs, float 3.0, float 16.0
  store float %value, ptr addrspace(1) %row
  ret void
}
