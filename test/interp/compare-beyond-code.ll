; An index far beyond a table leads past the code. In the build with less code, the empty slots of
; the global offset table lie there.
; RUN: %side_a %s > %t.ll && %compile -mcpu=gfx900 %t.ll -o %t.a.o
; RUN: %side_b %s | %compile -mcpu=gfx900 -o %t.b.o
; RUN: gcn-run --compare %t.a.o %t.b.o --module %t.ll | FileCheck %s
; CHECK: not-run {{.*}} copies_too_much
; CHECK-NEXT: A stores little but poison

@table = internal addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
define amdgpu_kernel void @copies_too_much(ptr addrspace(1) %out) {
entry:
  call void asm sideeffect ".fill 300, 4, 0xbf800000", ""() ; B
  br label %loop
loop:
  %index = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr addrspace(4) @table, i32 %index
  %value = load volatile i32, ptr addrspace(4) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %to
  %next = add i32 %index, 1
  %more = icmp ult i32 %next, 4096
  br i1 %more, label %loop, label %end
end:
  ret void
}
