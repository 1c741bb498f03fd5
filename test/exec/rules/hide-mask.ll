; si-lower-control-flow would lose the AND with EXEC in the first, and leave wrong kill flags in the others.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj -gcn-stats %s -o %t.o 2>&1 | FileCheck %s
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

; CHECK: hide-mask 

define i32 @merged_term(i32 inreg %p, i32 inreg %q, i32 %v, ptr addrspace(1) %o) {
entry:
  %l = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %c = icmp ult i32 %l, 9
  br i1 %c, label %then, label %out
then:
  %s = xor i32 %p, %q
  %u = or i32 %p, %q
  %w = and i32 %p, %q
  %s2 = xor i32 %u, %w
  %m = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %s)
  %b = call i32 @llvm.amdgcn.ballot.i32(i1 %m)
  %k = and i32 %s2, 16777200
  %r = and i32 %b, %k
  %t = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %r)
  br i1 %t, label %in, label %join
in:
  store i32 %k, ptr addrspace(1) %o
  br label %join
join:
  %y = add i32 %r, %v
  br label %out
out:
  %x = phi i32 [%y, %join], [%v, %entry]
  ret i32 %x
}

define i32 @merged_condition(i32 %a, i32 %v, ptr addrspace(1) %o) {
entry:
  %c = icmp ult i32 %a, %v
  %d = icmp ugt i32 %a, 77
  %e = xor i1 %c, %d
  %s = sext i1 %e to i32
  %b2 = call i32 @llvm.amdgcn.icmp.i32.i32(i32 %s, i32 0, i32 33)
  %b = call i32 @llvm.amdgcn.ballot.i32(i1 %e)
  %t = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %b)
  br i1 %t, label %in, label %join
in:
  store i32 %a, ptr addrspace(1) %o
  br label %join
join:
  %y = add i32 %b2, %v
  ret i32 %y
}

define i32 @masked_twice(i32 %a, i32 %v, ptr addrspace(1) %o) {
entry:
  %c = icmp ult i32 %a, %v
  %d = icmp ugt i32 %a, 77
  %e = xor i1 %c, %d
  %b = call i32 @llvm.amdgcn.ballot.i32(i1 %e)
  %t = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %b)
  %b2 = call i32 @llvm.amdgcn.ballot.i32(i1 %t)
  %t2 = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 %b2)
  br i1 %t2, label %in, label %join
in:
  store i32 %a, ptr addrspace(1) %o
  br label %join
join:
  %y = add i32 %b, %v
  ret i32 %y
}
