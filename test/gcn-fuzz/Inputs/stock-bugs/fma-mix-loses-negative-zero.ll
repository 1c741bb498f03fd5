; gfx1100. A product truncated to f16 becomes v_fma_mixlo_f16 with an addend of +0, which turns a
; product of -0 into +0.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %zero = call float asm sideeffect "", "=v,0"(float 0.0)
  %product = fmul float %zero, -3.0
  %narrow = fptrunc float %product to half
  store half %narrow, ptr addrspace(1) %output
  ret void
}
