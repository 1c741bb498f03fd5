; A kernel with several waves that uses every kind of memory, a barrier, an atomic and a call.
; DEFINE: %{run} = gcn-run --threads=96 --buffer out:u32:96 --buffer count:u32:1 --arg @out \
; DEFINE:   --arg u8=3 --arg @count --print out --print count
; RUN: %compile -mcpu=gfx803 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx900 -O0 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx900 -mattr=+enable-flat-scratch %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx942 -global-isel %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx1030 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx1100 -mattr=+wavefrontsize64 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx1200 %s -o - | %{run} | %check %s

; out[t] = (95 - t) + table[t % 4] + variable, and count = 96 * 3.
; CHECK: out = 5195 5294 5393 5492 5191 {{.*}} 5103 5202 5301 5400
; CHECK-NEXT: count = 288

@table = internal addrspace(4) constant [4 x i32] [i32 100, i32 200, i32 300, i32 400]
@variable = addrspace(1) global i32 5000
@shared = internal addrspace(3) global [96 x i32] poison

define i32 @load_flat(ptr %p) noinline {
  %value = load i32, ptr %p
  ret i32 %value
}

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i8 %step, ptr addrspace(1) %count) {
  %private = alloca [8 x i32], addrspace(5)
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @shared, i32 %t
  store i32 %t, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %opposite = sub i32 95, %t
  %theirs = getelementptr i32, ptr addrspace(3) @shared, i32 %opposite
  %theirs.flat = addrspacecast ptr addrspace(3) %theirs to ptr
  %from.lds = call i32 @load_flat(ptr %theirs.flat)

  %index = and i32 %t, 3
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %constant = load i32, ptr addrspace(4) %entry
  %slot = getelementptr i32, ptr addrspace(5) %private, i32 %index
  store i32 %constant, ptr addrspace(5) %slot
  %slot.flat = addrspacecast ptr addrspace(5) %slot to ptr
  %from.scratch = call i32 @load_flat(ptr %slot.flat)

  %from.global = load i32, ptr addrspace(1) @variable
  %partial = add i32 %from.lds, %from.scratch
  %sum = add i32 %partial, %from.global
  %result = getelementptr i32, ptr addrspace(1) %out, i32 %t
  store i32 %sum, ptr addrspace(1) %result
  %wide = zext i8 %step to i32
  %old = atomicrmw add ptr addrspace(1) %count, i32 %wide seq_cst
  ret void
}
