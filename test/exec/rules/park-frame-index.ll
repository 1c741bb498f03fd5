; Printing and parsing MIR drops the dead object and reverses the fixed ones. The parked operands
; must still name the right objects.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -stop-after=gcn-park-frame-index %s -o %t.mir
; RUN: FileCheck %s --check-prefix=PARKED < %t.mir
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -start-before=prologepilog -filetype=obj \
; RUN:   %t.mir -o - | gcn-run --print v0 --print v1 --print v2 --print v3 | FileCheck %s

; PARKED: {{^}}stack:
; PARKED-NEXT: id: 1,
; PARKED: <mcsymbol .Lframe.1.fixed.8>

; CHECK: v0 = 80{{$}}
; CHECK-NEXT: v1 = 88{{$}}
; CHECK-NEXT: v2 = 92{{$}}
; CHECK-NEXT: v3 = 132{{$}}
%four = type { ptr addrspace(5), ptr addrspace(5), ptr addrspace(5), ptr addrspace(5) }

define %four @addresses(ptr addrspace(5) byval(i64) %a, ptr addrspace(5) byval(i32) %b) {
  %merged = alloca [5 x i32], addrspace(5)
  %c = alloca [10 x i32], addrspace(5)
  %d = alloca [10 x i32], addrspace(5)
  call void @llvm.lifetime.start(ptr addrspace(5) %merged)
  store volatile i32 1, ptr addrspace(5) %merged
  call void @llvm.lifetime.end(ptr addrspace(5) %merged)
  call void @llvm.lifetime.start(ptr addrspace(5) %c)
  store volatile i32 2, ptr addrspace(5) %c
  %r0 = insertvalue %four poison, ptr addrspace(5) %a, 0
  %r1 = insertvalue %four %r0, ptr addrspace(5) %b, 1
  %r2 = insertvalue %four %r1, ptr addrspace(5) %c, 2
  %r3 = insertvalue %four %r2, ptr addrspace(5) %d, 3
  ret %four %r3
}
