; machine-cse merges the two minima, and keeps `nnan`, which holds only where the first is used.
; RUN: %llc -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: gcn-run %t.o --buffer=o:f32:2 --set=v0=0x7fc00000 --set=v1:f32=1 --set='v[2:3]=@o' --set=s16=0 \
; RUN:   --print=v0:f32 | FileCheck %s --match-full-lines

; CHECK: v0 = 4

target triple = "amdgcn-amd-amdhsa"
define float @f(float %a, float %b, ptr addrspace(1) %p, i32 inreg %c) {
  %a0 = insertelement <2 x float> poison, float %a, i32 0
  %a1 = insertelement <2 x float> %a0, float %b, i32 1
  %b0 = shufflevector <2 x float> %a1, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %w = fadd <2 x float> %a1, %b0
  %t1 = call nnan <2 x float> @llvm.minnum.v2f32(<2 x float> %w, <2 x float> splat (float 4.0))
  %d1 = call <2 x float> @llvm.maxnum.v2f32(<2 x float> %t1, <2 x float> splat (float 0.5))
  %ok = fcmp ord <2 x float> %w, %w
  %s = select <2 x i1> %ok, <2 x float> %d1, <2 x float> zeroinitializer
  store <2 x float> %s, ptr addrspace(1) %p
  %z = icmp eq i32 %c, 0
  br i1 %z, label %then, label %end
then:
  %y = fadd float %a, %b
  %t2 = call float @llvm.minnum.f32(float %y, float 4.0)
  %d2 = call float @llvm.maxnum.f32(float %t2, float 0.5)
  call void @llvm.amdgcn.s.sleep(i32 0)
  br label %end
end:
  %r = phi float [%d2, %then], [0.0, %0]
  ret float %r
}
