; gfx900:gisel. Instruction selection looks through fabs and fneg to two different SGPRs, and gfx9
; has room for one on the constant bus.

define amdgpu_kernel void @seed1(half %x, half %y) {
  %factor = call half @llvm.fabs.f16(half %x)
  %addend = fneg half %y
  %result = call half @llvm.fma.f16(half %factor, half 0.0, half %addend)
  store half %result, ptr addrspace(1) null
  ret void
}
