; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s --implicit-check-not=v_writelane

; The assembly holds every SGPR that the function may use without saving it.
; CHECK-COUNT-4: v_and_b32_e32 v{{.}}, 0xff00ff,
; CHECK: ScratchSize: 0{{$}}
%regs = type { <4 x i32>, <16 x i32>, <8 x i32>, i64, i64 }
define void @f() #0 {
  %r = call %regs asm sideeffect "; def $0 $1 $2 $3 $4", "=v,=s,=s,=s,={vcc}"()
  %v = extractvalue %regs %r, 0
  %a = extractvalue %regs %r, 1
  %b = extractvalue %regs %r, 2
  %c = extractvalue %regs %r, 3
  %d = extractvalue %regs %r, 4
  %m = and <4 x i32> %v, splat (i32 16711935)
  call void asm sideeffect "; use $0 $1 $2 $3 $4", "v,s,s,s,{vcc}"(<4 x i32> %m, <16 x i32> %a, <8 x i32> %b, i64 %c, i64 %d)
  ret void
}
attributes #0 = { nounwind "amdgpu-num-sgpr"="40" }
