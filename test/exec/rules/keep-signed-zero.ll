; machine-cse merges the two multiplies. Stock keeps `nsz`, folds an omod, and stores +0 for -0.
; RUN: %llc -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: gcn-run %t.o --buffer=o:x32:2 --set=mode=0 --set=s0=0 --set=v0=0x80000000 --set=v1=0x80000000 \
; RUN:   --set='v[2:3]=@o' --print=o | FileCheck %s --match-full-lines

; CHECK: o = 0x80000000 {{.*}}

target triple = "amdgcn-amd-amdpal"

define amdgpu_ps void @f(i32 inreg %c, float %a, float %b, ptr addrspace(1) %p) "denormal-fp-math-f32"="preserve-sign" {
  %a0 = insertelement <2 x float> poison, float %a, i32 0
  %a1 = insertelement <2 x float> %a0, float %b, i32 1
  %b0 = shufflevector <2 x float> %a1, <2 x float> poison, <2 x i32> <i32 1, i32 1>
  %w = fadd <2 x float> %a1, %b0
  %loose = fmul nsz <2 x float> %w, splat (float 4.0)
  store <2 x float> %loose, ptr addrspace(1) %p
  %z = icmp eq i32 %c, 0
  br i1 %z, label %then, label %end
then:
  %x = fadd float %a, %b
  %exact = fmul float %x, 4.0
  call void @llvm.amdgcn.s.sleep(i32 0)
  br label %end
end:
  %r = phi float [%exact, %then], [1.0, %0]
  store volatile float %r, ptr addrspace(1) %p
  ret void
}
