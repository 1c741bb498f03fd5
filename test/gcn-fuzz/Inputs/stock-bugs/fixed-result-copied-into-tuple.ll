; The scheduler moves the copy out of v1 and breaks the live range of the tuple that it goes to.
define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [256 x i8], ptr addrspace(4) %input, i32 %lane
  %word = load i32, ptr addrspace(4) %from
  %is_large = icmp sgt i32 %word, 1000
  %fixed = call i32 asm sideeffect "v_xor_b32 $0, $1, $2", "={v1},v,v"(i32 2, i32 54)
  %flag = zext i1 %is_large to i32
  %to = getelementptr [2048 x i8], ptr addrspace(1) %output, i32 %lane
  store i32 %flag, ptr addrspace(1) %to
  %next = getelementptr i32, ptr addrspace(1) %to, i32 1
  store i32 %fixed, ptr addrspace(1) %next
  ret void
}
