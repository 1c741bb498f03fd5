; gfx900:gisel. A 64-bit constant for an SGPR operand of inline assembly is selected to s_mov_b64,
; whose literal holds 32 bits.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %value = call i64 asm sideeffect "", "=s,0"(i64 u0x123456789)
  store i64 %value, ptr addrspace(1) %output
  ret void
}
