; A callee that is sure to return kills no lane, so an if around its call can save all of EXEC.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o - | FileCheck %s

declare void @returns() willreturn
declare void @may_kill()

; CHECK-LABEL: around_returns:
; CHECK-NOT: s_xor_b64 {{s.*}}, exec
; CHECK: s_endpgm
define amdgpu_kernel void @around_returns(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %id, 2
  br i1 %low, label %else, label %then
then:
  call void @returns()
  br label %end
else:
  store volatile i32 5, ptr addrspace(1) %out
  br label %end
end:
  store volatile i32 7, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: around_may_kill:
; CHECK: s_xor_b64 {{s.*}}, exec
define amdgpu_kernel void @around_may_kill(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %id, 2
  br i1 %low, label %else, label %then
then:
  call void @may_kill()
  br label %end
else:
  store volatile i32 5, ptr addrspace(1) %out
  br label %end
end:
  store volatile i32 7, ptr addrspace(1) %out
  ret void
}
