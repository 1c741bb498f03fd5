; A callable function gets a stack, in each way that there is to address one.
; DEFINE: %{run} = gcn-run --threads=3 --set v0=lane --arg u32=500 --print v0
; RUN: %compile -mcpu=gfx900 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx1030 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx1030 -mattr=+wavefrontsize64 %s -o - | %{run} --wave=64 | %check %s
; RUN: %compile -mcpu=gfx900 -mattr=+enable-flat-scratch %s -o - | %{run} --flat-scratch | %check %s
; RUN: %compile -mcpu=gfx1100 %s -o - | %{run} | %check %s
; CHECK: v0 = 500 501 502

define i32 @through_stack(i32 %index, ptr addrspace(5) byval(i32) %argument) {
  %array = alloca [4 x i32], align 128, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %index
  store volatile i32 %index, ptr addrspace(5) %slot
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  %stored = load volatile i32, ptr %flat
  %base = load i32, ptr addrspace(5) %argument
  %sum = add i32 %stored, %base
  ret i32 %sum
}
