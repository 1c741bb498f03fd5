; Stock's fold pass drops the OR of the second element.
define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr <2 x i32>, ptr addrspace(4) %input, i32 %lane
  %to = getelementptr <2 x i32>, ptr addrspace(1) %output, i32 %lane
  %x = load <2 x i32>, ptr addrspace(4) %from
  %first = or <2 x i32> %x, splat (i32 -17)
  %second = or <2 x i32> %first, <i32 -1140850688, i32 26>
  store <2 x i32> %second, ptr addrspace(1) %to
  ret void
}
