; gfx1030:gisel. To form a med3, AMDGPURegBankCombiner reuses a VGPR copy of a constant from a block
; that does not dominate the med3.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
entry:
  %word = load i32, ptr addrspace(4) %input
  %address = getelementptr i8, ptr addrspace(4) %input, i32 160
  %positive = icmp sge i32 %word, 0
  br i1 %positive, label %bound, label %compare
bound:
  %x = load <2 x float>, ptr addrspace(4) %address
  %low = call <2 x float> @llvm.maxnum.v2f32(<2 x float> %x, <2 x float> zeroinitializer)
  %both = call <2 x float> @llvm.minnum.v2f32(<2 x float> %low, <2 x float> splat (float 2.0))
  %whole = fptoui <2 x float> %both to <2 x i32>
  store <2 x i32> %whole, ptr addrspace(1) %output
  ret void
compare:
  %y = load <2 x float>, ptr addrspace(4) %address
  %nan = fcmp uno <2 x float> %y, zeroinitializer
  %mask = select <2 x i1> %nan, <2 x i32> splat (i32 -1), <2 x i32> zeroinitializer
  store <2 x i32> %mask, ptr addrspace(1) %output
  ret void
}
