; gfx1100:true16:O0. The halves of a 64-bit byte swap pass through 16-bit registers and lose their
; upper bits.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %uniform = load i64, ptr addrspace(4) %input
  %x = call i64 asm sideeffect "", "=v,0"(i64 %uniform)
  %swapped = call i64 @llvm.bswap.i64(i64 %x)
  store i64 %swapped, ptr addrspace(1) %output
  ret void
}
