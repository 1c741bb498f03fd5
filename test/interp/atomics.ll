; The operand order of compare-and-swap differs between LDS before gfx11 and everything else.
; DEFINE: %{run} = gcn-run --buffer b:i32=5,-7,9,0,0,0 --arg @b --print b
; RUN: %compile -mcpu=gfx803 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx942 %s -o - | %{run} | %check %s
; RUN: %compile -mcpu=gfx1200 %s -o - | %{run} | %check %s
; CHECK: b = 6 -7 1 9 11 12

@shared = internal addrspace(3) global i32 poison

define amdgpu_kernel void @atomics(ptr addrspace(1) %b) {
  %b1 = getelementptr i32, ptr addrspace(1) %b, i32 1
  %b2 = getelementptr i32, ptr addrspace(1) %b, i32 2
  %b3 = getelementptr i32, ptr addrspace(1) %b, i32 3
  %b4 = getelementptr i32, ptr addrspace(1) %b, i32 4
  %b5 = getelementptr i32, ptr addrspace(1) %b, i32 5
  %swapped = cmpxchg ptr addrspace(1) %b, i32 5, i32 6 monotonic monotonic
  %least = atomicrmw min ptr addrspace(1) %b1, i32 2 monotonic
  %replaced = atomicrmw xchg ptr addrspace(1) %b2, i32 1 monotonic
  store i32 %replaced, ptr addrspace(1) %b3

  store volatile i32 11, ptr addrspace(3) @shared
  %pair = cmpxchg ptr addrspace(3) @shared, i32 11, i32 12 monotonic monotonic
  %before = extractvalue { i32, i1 } %pair, 0
  store i32 %before, ptr addrspace(1) %b4
  %after = load volatile i32, ptr addrspace(3) @shared
  store i32 %after, ptr addrspace(1) %b5
  ret void
}
