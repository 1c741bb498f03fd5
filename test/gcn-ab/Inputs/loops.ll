target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @nest(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %outer.end ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %value = mul i32 %j, 12345
  store volatile i32 %value, ptr addrspace(1) %p
  call void asm sideeffect "s_nop 6", ""()
  %j.next = add i32 %j, 1
  %j.done = icmp eq i32 %j.next, %n
  br i1 %j.done, label %outer.end, label %inner
outer.end:
  store volatile i32 %i, ptr addrspace(1) %p
  %i.next = add i32 %i, 3
  %i.done = icmp sgt i32 %i.next, %n
  br i1 %i.done, label %exit, label %outer
exit:
  ret void
}

; The cold block lies behind the function's end, and still belongs to the loop.
define void @cold_block(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = load volatile i32, ptr addrspace(1) %p
  %rare = icmp eq i32 %x, 77
  br i1 %rare, label %cold, label %latch, !prof !0
cold:
  store volatile i32 %i, ptr addrspace(1) %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The branch back from the cold block closes no cycle.
define amdgpu_kernel void @no_loop(ptr addrspace(1) %p, i1 %rare) {
entry:
  br i1 %rare, label %cold, label %done, !prof !0
cold:
  store volatile i32 1, ptr addrspace(1) %p
  br label %done
done:
  store volatile i32 2, ptr addrspace(1) %p
  store volatile i32 3, ptr addrspace(1) %p
  store volatile i32 4, ptr addrspace(1) %p
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 1000}
