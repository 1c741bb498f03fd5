; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-stats -filetype=obj %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FIRED
; RUN: gcn-run --threads=4 --set=v0=1,1,5,5 --set=v1=3 --set=v2=10,30 --set=v3=20 --print=v0 %t.o \
; RUN:   | FileCheck %s
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - \
; RUN:   | FileCheck %s --check-prefix=SHORT --implicit-check-not=_e64

; FIRED: serialize-masks
; CHECK: v0 = 62 210 11 35{{$}}
; SHORT-COUNT-4: v_cndmask_b32_e32
define i32 @f(i32 %a, i32 %b, i32 %c, i32 %d) optsize {
  %p = icmp slt i32 %a, %b
  %q = icmp slt i32 %c, %d
  %x = select i1 %p, i32 %c, i32 %d
  %y = select i1 %q, i32 %a, i32 %b
  %e = mul i32 %x, 6
  %g = xor i32 %y, %b
  %u = select i1 %p, i32 %e, i32 %a
  %v = select i1 %q, i32 %g, i32 %c
  %r = add i32 %u, %v
  ret i32 %r
}
