; gfx942. With a constant addend, PeepholeOptimizer folds a factor that is no inline constant into
; v_fmac_f64_e64, which cannot take a literal.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %x = call double asm sideeffect "", "=v,0"(double 3.0)
  %result = call double @llvm.fma.f64(double %x, double 0xC021A86000000000, double 64.0)
  store double %result, ptr addrspace(1) %output
  ret void
}
