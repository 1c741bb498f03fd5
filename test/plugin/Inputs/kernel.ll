; One kernel in which each of the four alternatives has work to do.

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i64 %a, i64 %b, i32 %index) {
  %first = alloca [16 x i32], addrspace(5)
  %second = alloca [16 x i32], addrspace(5)
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %lane to i1
  %array = select i1 %odd, ptr addrspace(5) %first, ptr addrspace(5) %second
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %mixed = xor i32 %lane, 74565
  store volatile i32 %mixed, ptr addrspace(5) %slot
  %sum = call i64 @llvm.uadd.sat.i64(i64 %a, i64 %b)
  %address = getelementptr i64, ptr addrspace(1) %out, i32 %lane
  store i64 %sum, ptr addrspace(1) %address
  ret void
}
