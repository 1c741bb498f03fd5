; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-passes=fold,shrink %s -o - \
; RUN:   | FileCheck %s --implicit-check-not=v_writelane

; The assembly holds every SGPR that the kernel may use, and a spill would need a 25th VGPR.
; CHECK-COUNT-4: v_and_b32_e32 v{{[0-9]+}}, 0xff00ff,
; CHECK: Occupancy: 10{{$}}
%regs = type { <4 x i32>, <16 x i32>, <4 x i32>, i64, <16 x i32>, <4 x i32> }
define amdgpu_kernel void @k() #0 {
  %r = call %regs asm sideeffect "; def $0 $1 $2 $3 $4 $5", "=v,=s,=s,={vcc},=v,=v"()
  %v = extractvalue %regs %r, 0
  %a = extractvalue %regs %r, 1
  %b = extractvalue %regs %r, 2
  %c = extractvalue %regs %r, 3
  %d = extractvalue %regs %r, 4
  %e = extractvalue %regs %r, 5
  %m = and <4 x i32> %v, splat (i32 16711935)
  call void asm sideeffect "; use $0 $1 $2 $3 $4 $5", "v,s,s,{vcc},v,v"(<4 x i32> %m, <16 x i32> %a, <4 x i32> %b, i64 %c, <16 x i32> %d, <4 x i32> %e)
  ret void
}
attributes #0 = { nounwind "amdgpu-num-sgpr"="32" }
