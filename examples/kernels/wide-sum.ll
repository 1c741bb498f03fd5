; Saturating 128-bit addition, uniform and for each lane: carry chains in SCC and in VCC.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @wide_sum(ptr addrspace(1) %values, i128 %a, i128 %b) {
  %step = call i128 @llvm.uadd.sat.i128(i128 %a, i128 %b)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %address = getelementptr i128, ptr addrspace(1) %values, i32 %lane
  %value = load i128, ptr addrspace(1) %address
  %sum = call i128 @llvm.uadd.sat.i128(i128 %value, i128 %step)
  store i128 %sum, ptr addrspace(1) %address
  ret void
}
