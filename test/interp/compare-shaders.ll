; Shaders run too. Images and interpolation are hashes, which agree exactly when their inputs do.
; DEFINE: %{cpu} = gfx1100
; DEFINE: %{test} = %side_a %s > %t.ll && \
; DEFINE:   %compile -mtriple=amdgcn-amd-amdpal -mcpu=%{cpu} %t.ll -o %t.a.o && \
; DEFINE:   %side_b %s | %compile -mtriple=amdgcn-amd-amdpal -mcpu=%{cpu} -o %t.b.o && \
; DEFINE:   not gcn-run --compare %t.a.o %t.b.o --module %t.ll | FileCheck %s
; RUN: %{test}
; REDEFINE: %{cpu} = gfx900
; RUN: %{test}

; CHECK: same 100% {{.*}} a_other_registers
; CHECK-NEXT: hashed: image_sample
define amdgpu_ps void @a_other_registers(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s, float %t) {
  %moved = fadd float %s, -0.0 ; A
  %moved = call float asm "", "={v20},0"(float %s) ; B
  %texel = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %moved, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %texel, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; CHECK: differs {{.*}} b_swapped_coordinates
; CHECK-NEXT: mrt0, dword 0: A gives
define amdgpu_ps void @b_swapped_coordinates(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %s, float %t) {
  %texel = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %s, float %t, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0) ; A
  %texel = call float @llvm.amdgcn.image.sample.2d.f32.f32(i32 1, float %t, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0) ; B
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %texel, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; CHECK: differs {{.*}} c_lost_kill
; CHECK-NEXT: mrt0{{.*}}: A gives nothing, B gives
define amdgpu_ps void @c_lost_kill(float %alpha) {
  %is_kept = fcmp ogt float %alpha, 0.5
  call void @llvm.amdgcn.kill(i1 %is_kept) ; A
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %alpha, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

; CHECK: differs {{.*}} d_result
; CHECK-NEXT: the result, dword 0: A gives 0x3f800000 {{.*}}, B gives 0x40000000
define amdgpu_vs float @d_result() {
  ret float 1.0 ; A
  ret float 2.0 ; B
}
