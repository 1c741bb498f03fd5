; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-stats -filetype=obj %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FIRED
; RUN: gcn-run --threads=2 --set=v0=1,9 --set=v1=4 --print=v0 %t.o | FileCheck %s

; %small lives through the loop, whose own masks save more in VCC.
; FIRED: unhint-long-mask
; CHECK: v0 = 41 326{{$}}
define i32 @f(i32 %a, i32 %b) {
entry:
  %small = icmp ult i32 %a, %b
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %a, %entry ], [ %x5, %loop ]
  %up = add i32 %x, 1
  %triple = mul i32 %x, 3
  %x0 = select i1 %small, i32 %up, i32 %triple
  %c0 = icmp ult i32 %x0, 10
  %sum0 = add i32 %x0, %b
  %mix0 = xor i32 %x0, 1
  %x1 = select i1 %c0, i32 %sum0, i32 %mix0
  %c1 = icmp ult i32 %x1, 20
  %sum1 = add i32 %x1, %b
  %mix1 = xor i32 %x1, 2
  %x2 = select i1 %c1, i32 %sum1, i32 %mix1
  %c2 = icmp ult i32 %x2, 30
  %sum2 = add i32 %x2, %b
  %mix2 = xor i32 %x2, 3
  %x3 = select i1 %c2, i32 %sum2, i32 %mix2
  %c3 = icmp ult i32 %x3, 40
  %sum3 = add i32 %x3, %b
  %mix3 = xor i32 %x3, 4
  %x4 = select i1 %c3, i32 %sum3, i32 %mix3
  %c4 = icmp ult i32 %x4, 50
  %sum4 = add i32 %x4, %b
  %mix4 = xor i32 %x4, 5
  %x5 = select i1 %c4, i32 %sum4, i32 %mix4
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %x5
}
