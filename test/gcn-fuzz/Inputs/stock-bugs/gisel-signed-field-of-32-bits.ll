; The field becomes a v_bfe_i32 of width 32, which the hardware reads as width 0.
define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [256 x i8], ptr addrspace(4) %input, i32 %lane
  %word = load i64, ptr addrspace(4) %from
  %raised = shl i64 %word, 16
  %field = ashr i64 %raised, 32
  %to = getelementptr [2048 x i8], ptr addrspace(1) %output, i32 %lane
  store i64 %field, ptr addrspace(1) %to
  ret void
}
