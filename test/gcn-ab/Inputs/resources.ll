; Every way in which llc records resources: a leaf of each linkage, an alias, a kernel with plain
; numbers, one with formulas because of an external call, and one that spills.

declare void @external()

define internal float @with_stack(float %x, i32 %i) noinline {
  %array = alloca [9 x float], addrspace(5)
  %slot = getelementptr float, ptr addrspace(5) %array, i32 %i
  store volatile float %x, ptr addrspace(5) %slot
  %small = fcmp olt float %x, 3.0
  %y = select i1 %small, float %x, float 7.0
  ret float %y
}

define private void @hidden() noinline {
  call void asm sideeffect "", "~{v9}"()
  ret void
}

@alias = alias void (), ptr @hidden

define void @visible() section "own_section" {
  call void asm sideeffect "", "~{v70}"()
  ret void
}

define amdgpu_kernel void @calls_inside(ptr addrspace(1) %out, float %x, i32 %i) {
  %y = call float @with_stack(float %x, i32 %i)
  call void @hidden()
  store float %y, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @calls_outside() {
  call void @external()
  ret void
}

define amdgpu_kernel void @spills(ptr addrspace(1) %data) "amdgpu-num-vgpr"="12" {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %address = getelementptr <16 x i32>, ptr addrspace(1) %data, i32 %lane
  %a = load volatile <4 x i32>, ptr addrspace(1) %address
  %b = load volatile <4 x i32>, ptr addrspace(1) %address
  %c = load volatile <4 x i32>, ptr addrspace(1) %address
  %d = load volatile <4 x i32>, ptr addrspace(1) %address
  store volatile <4 x i32> %a, ptr addrspace(1) %address
  store volatile <4 x i32> %b, ptr addrspace(1) %address
  store volatile <4 x i32> %c, ptr addrspace(1) %address
  store volatile <4 x i32> %d, ptr addrspace(1) %address
  ret void
}
