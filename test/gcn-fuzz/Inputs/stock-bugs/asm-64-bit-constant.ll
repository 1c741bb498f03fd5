; gfx900. PeepholeOptimizer folds a 64-bit constant for an SGPR operand of inline assembly into an
; s_mov_b64, whose literal holds 32 bits and is not sign-extended.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %value = call i64 asm sideeffect "", "=s,0"(i64 -65536)
  store i64 %value, ptr addrspace(1) %output
  ret void
}
