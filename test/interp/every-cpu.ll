; One kernel gives the same on each kind of CPU, as a relocatable object and as a linked one. It
; reads a table, calls a function, and names another that nothing defines.
; DEFINE: %{cpu} = gfx803
; DEFINE: %{run} = gcn-run --threads=4 --buffer out:u32:4 --arg @out --arg u32=0 --print out
; DEFINE: %{test} = %compile -mcpu=%{cpu} %s -o %t.o && %{run} %t.o | %check %s
; RUN: %{test}
; REDEFINE: %{cpu} = gfx906
; RUN: %{test}
; REDEFINE: %{cpu} = gfx908
; RUN: %{test}
; REDEFINE: %{cpu} = gfx90a
; RUN: %{test}
; REDEFINE: %{cpu} = gfx950
; RUN: %{test}
; REDEFINE: %{cpu} = gfx1010
; RUN: %{test}
; REDEFINE: %{cpu} = gfx1150
; RUN: %{test}
; REDEFINE: %{cpu} = gfx1201
; RUN: %{test}
; REDEFINE: %{cpu} = gfx1250
; RUN: %{test}
; RUN: %if ld.lld %{ ld.lld -shared %t.o -o %t.so && %{run} %t.so | %check %s %}
; CHECK: out = 7 22 39 68

; RUN: not gcn-run %t.o --buffer out:u32:1 --arg @out --arg u32=1 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REACHED
; REACHED: the object does not define the function 'missing'

@table = addrspace(4) constant [4 x i32] [i32 7, i32 11, i32 13, i32 17]

declare void @missing()

define i32 @scale(i32 %value, i32 %id) noinline {
  %factor = add i32 %id, 1
  %product = mul i32 %value, %factor
  ret i32 %product
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %calls) {
  %is_zero = icmp eq i32 %calls, 0
  br i1 %is_zero, label %work, label %call

call:
  call void @missing()
  br label %work

work:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %id
  %value = load i32, ptr addrspace(4) %entry
  %product = call i32 @scale(i32 %value, i32 %id)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %product, ptr addrspace(1) %slot
  ret void
}
