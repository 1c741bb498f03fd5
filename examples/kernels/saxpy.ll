; y[i] = a * x[i] + y[i], for each i below n.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(ptr addrspace(1) %y, ptr addrspace(1) %x, float %a, i32 %n) {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %base = shl i32 %group, 8
  %i = add i32 %base, %lane
  %in.range = icmp ult i32 %i, %n
  br i1 %in.range, label %body, label %done

body:
  %index = zext i32 %i to i64
  %x.address = getelementptr float, ptr addrspace(1) %x, i64 %index
  %y.address = getelementptr float, ptr addrspace(1) %y, i64 %index
  %x.value = load float, ptr addrspace(1) %x.address
  %y.value = load float, ptr addrspace(1) %y.address
  %result = call float @llvm.fmuladd.f32(float %a, float %x.value, float %y.value)
  store float %result, ptr addrspace(1) %y.address
  br label %done

done:
  ret void
}
