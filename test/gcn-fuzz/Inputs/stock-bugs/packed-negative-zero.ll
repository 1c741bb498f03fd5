; gfx1100:fake16. A pair of halves whose low element is -0 is built with a mask, which gives +0.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %x = call <2 x half> asm sideeffect "", "=v,0"(<2 x half> <half 2.0, half 3.0>)
  %product = fmul <2 x half> %x, splat (half 0.125)
  %pair = shufflevector <2 x half> splat (half -0.0), <2 x half> %product, <2 x i32> <i32 1, i32 3>
  store <2 x half> %pair, ptr addrspace(1) %output
  ret void
}
