; LLVM's SDWA pass would overfill the constant bus, and read an SGPR behind the loop that changes it.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

define i32 @beside_a_mask(i32 inreg %s, i32 %v, i32 %y, i32 %z) {
  %p = call i32 @llvm.amdgcn.perm(i32 %s, i32 %v, i32 u0x05020301)
  %b = lshr i32 %p, 24
  %c = icmp ult i32 %y, %z
  %r = select i1 %c, i32 %y, i32 %b
  ret i32 %r
}

define i32 @behind_a_loop(i32 inreg %a, i32 %v, i32 %n0, i32 %z, ptr addrspace(1) %m) {
entry:
  %n = and i32 %n0, 7
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%i1, %loop]
  %s = phi i32 [%a, %entry], [%s1, %loop]
  %w = phi i32 [%v, %entry], [%w1, %loop]
  %s0 = mul i32 %s, 1664525
  %s1 = add i32 %s0, 1013904223
  %p = call i32 @llvm.amdgcn.perm(i32 %s1, i32 %w, i32 u0x05020301)
  %b = lshr i32 %p, 24
  %w1 = add i32 %w, %b
  %i1 = add i32 %i, 1
  %c = icmp ult i32 %i, %n
  br i1 %c, label %loop, label %out
out:
  %t = xor i32 %b, %w1
  ret i32 %t
}
