; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s

; The trap handler takes 16 SGPRs of each wave, so an 81st would leave room for 7 waves only.
; CHECK-COUNT-6: v_add_f32_e32 v{{.}}, 0x41200000,
; CHECK: TotalNumSgprs: 80{{$}}
%regs = type { float, <32 x i32>, i32, i64, <32 x i32>, <4 x i32> }
define amdgpu_kernel void @k() #0 {
  %r = call %regs asm sideeffect "; def", "=v,={s[0:31]},={s33},={s[34:35]},={s[36:67]},={s[68:71]}"()
  %v = extractvalue %regs %r, 0
  %a = extractvalue %regs %r, 1
  %b = extractvalue %regs %r, 2
  %c = extractvalue %regs %r, 3
  %d = extractvalue %regs %r, 4
  %e = extractvalue %regs %r, 5
  %x0 = fmul float %v, %v
  %d1 = fdiv float %v, %x0
  %x1 = fadd float %d1, 10.0
  %d2 = fdiv float %v, %x1
  %x2 = fadd float %d2, 10.0
  %d3 = fdiv float %v, %x2
  %x3 = fadd float %d3, 10.0
  %d4 = fdiv float %v, %x3
  %x4 = fadd float %d4, 10.0
  %d5 = fdiv float %v, %x4
  %x5 = fadd float %d5, 10.0
  %d6 = fdiv float %v, %x5
  %x6 = fadd float %d6, 10.0
  call void asm sideeffect "; use", "v,{s[0:31]},{s33},{s[34:35]},{s[36:67]},{s[68:71]}"(float %x6, <32 x i32> %a, i32 %b, i64 %c, <32 x i32> %d, <4 x i32> %e)
  ret void
}
attributes #0 = { nounwind }
