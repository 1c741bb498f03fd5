; Each generation and kind of function compiles and verifies, and leaves no operand parked.
; DEFINE: %{cpu} =
; DEFINE: %{check} = %llc -mtriple=amdgcn-amd-amdpal %{cpu} -stop-after=prologepilog %s -o - \
; DEFINE:     | FileCheck %s --implicit-check-not=mcsymbol && \
; DEFINE:   %llc -mtriple=amdgcn-amd-amdpal %{cpu} -filetype=obj %s -o %t.o
; REDEFINE: %{cpu} = -mcpu=gfx600
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx700
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx803 -O0
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx908
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx90a -global-isel
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx950
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx1010
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx1100 -O0
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx1200 -global-isel
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx1250
; RUN: %{check}

; CHECK-LABEL: name: kernel
; CHECK: V_MOV_B32_e32 {{[0-9]+}}, implicit $exec
define amdgpu_kernel void @kernel(ptr addrspace(3) %out, i32 %n) {
  %small = alloca i32, addrspace(5)
  %large = alloca [3000 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %large, i32 %n
  store volatile i32 1, ptr addrspace(5) %element
  store volatile ptr addrspace(5) %small, ptr addrspace(3) %out
  ret void
}

; CHECK-LABEL: name: shader
; CHECK: V_MOV_B32_e32 {{[0-9]+}}, implicit $exec
define amdgpu_ps void @shader(ptr addrspace(3) %out, i32 %n) {
  %small = alloca i32, addrspace(5)
  %large = alloca [3000 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %large, i32 %n
  store volatile i32 1, ptr addrspace(5) %element
  store volatile ptr addrspace(5) %small, ptr addrspace(3) %out
  ret void
}

; The local counts from the frame pointer, and the argument from the base pointer.
; CHECK-LABEL: name: realigned
; CHECK-DAG: = {{[SV]_(LSHR|MOV|ADD).*}}$sgpr33
; CHECK-DAG: = {{[SV]_(LSHR|MOV).*}}$sgpr34
define void @realigned(ptr addrspace(3) %out, ptr addrspace(5) byval(i32) %argument) {
  %local = alloca i32, align 256, addrspace(5)
  store volatile ptr addrspace(5) %local, ptr addrspace(3) %out
  store volatile ptr addrspace(5) %argument, ptr addrspace(3) %out
  ret void
}
