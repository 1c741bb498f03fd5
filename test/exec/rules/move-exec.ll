; fuse-logic moves the only reader of ballot(true) behind a write of EXEC.
; RUN: llc -mcpu=gfx1030 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mcpu=gfx1030 -filetype=obj -gcn-stats %s -o %t.o 2>&1 | FileCheck %s
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

; CHECK: move-exec 1

target triple = "amdgcn-amd-amdpal"
define amdgpu_cs void @f(ptr addrspace(1) %p, i32 inreg %a, i32 inreg %n) {
entry:
  %active = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  %t = xor i32 %active, %a
  call void @llvm.write_register.i32(metadata !0, i32 1)
  %b = call i32 @llvm.amdgcn.s.getreg(i32 6145)
  %u = xor i32 %t, %b
  %r = xor i32 %u, %a
  %go = icmp ugt i32 %r, %n
  br i1 %go, label %more, label %end
more:
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  store volatile i32 %n, ptr addrspace(1) %q
  br label %end
end:
  store volatile i32 %r, ptr addrspace(1) %p
  ret void
}
!0 = !{!"exec_lo"}
