; RUN: %llc -mtriple=amdgcn -mcpu=gfx1030 -pass-remarks=lds-in-loops "%s" -o /dev/null 2>&1 \
; RUN:   | FileCheck "%s" --implicit-check-not=remark

; The load is reported, and the store behind the loop is not.
; CHECK: remark: {{.*}} follow has DS_READ_B32{{.*}} in a loop of depth 1
define void @follow(ptr addrspace(3) %head) {
entry:
  br label %loop

loop:
  %node = phi ptr addrspace(3) [ %head, %entry ], [ %next, %loop ]
  %next = load ptr addrspace(3), ptr addrspace(3) %node
  %done = icmp eq ptr addrspace(3) %next, %head
  br i1 %done, label %exit, label %loop

exit:
  store i32 0, ptr addrspace(3) %node
  ret void
}
