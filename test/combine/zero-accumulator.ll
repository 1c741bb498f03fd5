; RUN: %llc -mcpu=gfx1100 %s -o - | FileCheck %s
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.stock.o && %llc -mcpu=gfx1100 -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module %s
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: {{^}}f16:
; CHECK: v_wmma_f32_16x16x16_f16 {{.*}}], 0{{( |$)}}
define amdgpu_kernel void @f16(ptr addrspace(1) %data) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %lane
  %a = load <16 x half>, ptr addrspace(1) %row
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %a, <8 x float> zeroinitializer)
  store <8 x float> %d, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: {{^}}bf16:
; CHECK: v_wmma_f32_16x16x16_bf16 {{.*}}], 0{{( |$)}}
define amdgpu_kernel void @bf16(ptr addrspace(1) %data) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %lane
  %a = load <16 x i16>, ptr addrspace(1) %row
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.bf16(<16 x i16> %a, <16 x i16> %a, <8 x float> zeroinitializer)
  store <8 x float> %d, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: {{^}}iu8:
; CHECK: v_wmma_i32_16x16x16_iu8 {{.*}}], 0{{( |$)}}
define amdgpu_kernel void @iu8(ptr addrspace(1) %data) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %lane
  %a = load <4 x i32>, ptr addrspace(1) %row
  %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8(i1 true, <4 x i32> %a, i1 false, <4 x i32> %a, <8 x i32> zeroinitializer, i1 false)
  store <8 x i32> %d, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: {{^}}iu4:
; CHECK: v_wmma_i32_16x16x16_iu4 {{.*}}], 0{{( |$)}}
define amdgpu_kernel void @iu4(ptr addrspace(1) %data) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %lane
  %a = load <2 x i32>, ptr addrspace(1) %row
  %d = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu4(i1 true, <2 x i32> %a, i1 false, <2 x i32> %a, <8 x i32> zeroinitializer, i1 false)
  store <8 x i32> %d, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: {{^}}wave64:
; CHECK: v_wmma_f32_16x16x16_f16 {{.*}}], 0{{( |$)}}
define amdgpu_kernel void @wave64(ptr addrspace(1) %data) #1 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %lane
  %a = load <16 x half>, ptr addrspace(1) %row
  %d = call <4 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %a, <4 x float> zeroinitializer)
  store <4 x float> %d, ptr addrspace(1) %row
  ret void
}

; CHECK-LABEL: {{^}}last_is_one:
; CHECK: v_wmma_f32_16x16x16_f16 {{.*}}], v[{{[0-9:]+}}]{{$}}
define amdgpu_kernel void @last_is_one(ptr addrspace(1) %data) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %lane
  %a = load <16 x half>, ptr addrspace(1) %row
  %d = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, <16 x half> %a, <8 x float> <float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0>)
  store <8 x float> %d, ptr addrspace(1) %row
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="32,32" }
attributes #1 = { "amdgpu-flat-work-group-size"="64,64" "target-features"="+wavefrontsize64" }
