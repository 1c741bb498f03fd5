; The or becomes a v_perm_b32, which takes the sign's copies for a byte of the source.
define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [256 x i8], ptr addrspace(4) %input, i32 %lane
  %pair = load <2 x i32>, ptr addrspace(4) %from
  %x = extractelement <2 x i32> %pair, i32 0
  %y = extractelement <2 x i32> %pair, i32 1
  %raised = shl i32 %x, 8
  %signed = ashr i32 %raised, 24
  %third = shl i32 %signed, 16
  %low = lshr i32 %y, 16
  %three = or i32 %third, %low
  %fourth = and i32 %raised, u0xff000000
  %word = or i32 %fourth, %three
  %to = getelementptr [2048 x i8], ptr addrspace(1) %output, i32 %lane
  store i32 %word, ptr addrspace(1) %to
  ret void
}
