; machine-cse merges the two ORs, and keeps `disjoint`, which holds only where the first is used.
; RUN: %llc -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: gcn-run %t.o --buffer=o:f32:2 --set=s16=1 --set=s17=0 --set='v[0:1]=@o' --set=s18=0 --print=v0 \
; RUN:   | FileCheck %s --match-full-lines

; CHECK: v0 = 771

target triple = "amdgcn-amd-amdhsa"
define i32 @f(i32 inreg %a0, i32 inreg %b, ptr addrspace(1) %p, i32 inreg %c) {
  %a = xor i32 %a0, %b
  %ok = icmp eq i32 %a0, %b
  %o = or disjoint i32 %a, 771
  %s = select i1 %ok, i32 %o, i32 0
  store i32 %s, ptr addrspace(1) %p
  %z = icmp eq i32 %c, 0
  br i1 %z, label %then, label %end
then:
  %v = insertelement <1 x i32> poison, i32 %a, i32 0
  %w = or <1 x i32> %v, splat (i32 771)
  %y = bitcast <1 x i32> %w to i32
  call void @llvm.amdgcn.s.sleep(i32 0)
  br label %end
end:
  %r = phi i32 [%y, %then], [0, %0]
  ret i32 %r
}
