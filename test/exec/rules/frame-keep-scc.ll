; DEFINE: %{cpu} =
; DEFINE: %{a} = s16
; DEFINE: %{b} = s17
; DEFINE: %{run} = gcn-run %t.o --set %{a}=5 --print v0
; DEFINE: %{check} = %llc -mtriple=amdgcn-amd-amdhsa %{cpu} -filetype=obj %s -o %t.o && \
; DEFINE:   %{run} --function=pick --set %{b}=7 > %t && \
; DEFINE:   %{run} --function=pick --set %{b}=3 >> %t && \
; DEFINE:   %{run} --function=multiply --set %{b}=7 >> %t && \
; DEFINE:   %{run} --function=multiply --set %{b}=3 >> %t && \
; DEFINE:   FileCheck %s < %t
; REDEFINE: %{cpu} = -mcpu=gfx803
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx900
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx900 -O0
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx900 -global-isel
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx1030
; RUN: %{check}
; REDEFINE: %{a} = s0
; REDEFINE: %{b} = s1
; REDEFINE: %{cpu} = -mcpu=gfx942
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx1100
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx1200
; RUN: %{check}

; The addresses are built between the compare and its selects.
; CHECK: v0 = 2{{$}}
; CHECK-NEXT: v0 = 3{{$}}
define i32 @pick(i32 inreg %a, i32 inreg %b) {
  %x = alloca [40 x i32], addrspace(5)
  %y = alloca [40 x i32], addrspace(5)
  %z = alloca [40 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %x
  store volatile i32 2, ptr addrspace(5) %y
  store volatile i32 3, ptr addrspace(5) %z
  %c = icmp ult i32 %a, %b
  %p = select i1 %c, ptr addrspace(5) %y, ptr addrspace(5) %z
  %v = load volatile i32, ptr addrspace(5) %p
  ret i32 %v
}

; %y is at 80 + 160. The results are 0, and 3 ^ (240 * 3).
; CHECK-NEXT: v0 = 0{{$}}
; CHECK-NEXT: v0 = 723{{$}}
define i32 @multiply(i32 inreg %a, i32 inreg %b) {
  %x = alloca [40 x i32], addrspace(5)
  %y = alloca [40 x i32], addrspace(5)
  store volatile i32 1, ptr addrspace(5) %x
  store volatile i32 2, ptr addrspace(5) %y
  %p = ptrtoint ptr addrspace(5) %y to i32
  %c = icmp ult i32 %a, %b
  %m = mul i32 %p, %a
  %n = mul i32 %p, %b
  %s = select i1 %c, i32 %m, i32 %b
  %u = select i1 %c, i32 %s, i32 %n
  %r = xor i32 %s, %u
  ret i32 %r
}
