; Nothing moves across inline assembly, which may change the float mode without saying so. The
; schedulers are off because LLVM's own may move the arithmetic too.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -enable-misched=0 -enable-post-misched=0 \
; RUN:   -filetype=obj %s -o - \
; RUN:   | gcn-run --set v0=1 --set v1=2 --set v2:f32=0x1 --set v3=8 --print v0 \
; RUN:   | FileCheck %s --match-full-lines

; The compare of %x must see the denormal.
; CHECK: v0 = 10
define i32 @f(i32 %a, i32 %b, float %x, i32 %d) optsize {
  %p = icmp ult i32 %a, %b
  %q = fcmp ogt float %x, 0.0
  call void asm sideeffect "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0", ""()
  %u = select i1 %p, i32 %d, i32 %a
  %v = select i1 %q, i32 %b, i32 %d
  %r = xor i32 %u, %v
  ret i32 %r
}
