; gfx900:gisel. AMDGPURegBankCombiner crashes on a clamp to [0, 1] of a one-operand instruction
; such as fneg, fabs or trunc.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %address = getelementptr i8, ptr addrspace(4) %input, i32 160
  %x = load float, ptr addrspace(4) %address
  %whole = call float @llvm.trunc.f32(float %x)
  %low = call float @llvm.maxnum.f32(float %whole, float 0.0)
  %clamped = call float @llvm.minnum.f32(float %low, float 1.0)
  %integer = fptoui float %clamped to i32
  store i32 %integer, ptr addrspace(1) %output
  ret void
}
