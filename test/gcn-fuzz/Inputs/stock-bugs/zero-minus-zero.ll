; gfx1030. A 0 - x that feeds other arithmetic can become a negation, which turns +0 into -0.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %bits = call i32 asm sideeffect "", "=s,0"(i32 3)
  %short = trunc i32 %bits to i16
  %x = sitofp i16 %short to half
  %product = fmul half %x, 0.0
  %sum = fadd half %product, 0.0
  %difference = fsub half 0.0, %sum
  %scaled = fmul half %difference, 0.0
  %twice = fadd half %scaled, %scaled
  store half %twice, ptr addrspace(1) %output
  ret void
}
