; DEFINE: %{cpu} =
; DEFINE: %{check} = %llc -mtriple=amdgcn-amd-amdhsa %{cpu} -gcn-stats -filetype=obj %s \
; DEFINE:     -o %t.o 2> %t && \
; DEFINE:   gcn-run %t.o --buffer out:u32:3 --set "v[0:1]=@out" --print out >> %t && \
; DEFINE:   FileCheck %s < %t
; REDEFINE: %{cpu} = -mcpu=gfx803
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx900
; RUN: %{check}
; REDEFINE: %{cpu} = -mcpu=gfx1030
; RUN: %{check}

; CHECK: reuse-frame-address
; CHECK: out = 80 112 144{{$}}
define void @addresses(ptr addrspace(1) %out) {
  %a = alloca [8 x i32], addrspace(5)
  %b = alloca [8 x i32], addrspace(5)
  %c = alloca [8 x i32], addrspace(5)
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store volatile ptr addrspace(5) %a, ptr addrspace(1) %out
  store volatile ptr addrspace(5) %b, ptr addrspace(1) %second
  store volatile ptr addrspace(5) %c, ptr addrspace(1) %third
  ret void
}
