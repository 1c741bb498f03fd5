; gfx1200:true16. A uniform f16 fma with an operand in a VGPR is moved to the VALU with its tied
; addend still in an SGPR, which the verifier rejects right after instruction selection.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %word = load i32, ptr addrspace(4) %input
  %byte = and i32 %word, 255
  %x = uitofp i32 %byte to float
  %eighth = fmul float %x, 0.125
  %narrow = fptrunc float %eighth to half
  %result = call half @llvm.fma.f16(half %narrow, half 3.0, half 5.0)
  store half %result, ptr addrspace(1) %output
  ret void
}
