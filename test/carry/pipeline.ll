; Neither stock pass is left a pseudo of ours, on any generation or path through the selectors.
; DEFINE: %{flags} = -mcpu=gfx600
; DEFINE: %{check} = %llc -mtriple=amdgcn -gcn-passes=carry %s -o /dev/null \
; DEFINE:   -print-before=finalize-isel %{flags} 2>&1 | FileCheck %s
; RUN: %{check}
; REDEFINE: %{flags} = -mcpu=gfx803 -O0
; RUN: %{check}
; REDEFINE: %{flags} = -mcpu=gfx950
; RUN: %{check}
; REDEFINE: %{flags} = -mcpu=gfx1010 -mattr=+wavefrontsize64
; RUN: %{check}
; REDEFINE: %{flags} = -mcpu=gfx1200 -global-isel
; RUN: %{check}
; REDEFINE: %{flags} = -mcpu=gfx1250
; RUN: %{check}

; CHECK: Machine code for function sums
; CHECK-NOT: {{_(ADD|SUB)_(CO|U64)_PSEUDO|S_U(ADD|SUB)O_PSEUDO}}
; CHECK: End machine code

; The vector pass leaves si-fix-sgpr-copies nothing to turn into a vector link.
; RUN: %llc -mtriple=amdgcn -mcpu=gfx900 %s -o /dev/null -print-after=gcn-lower-vector-carry 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LINKS
; RUN: %llc -mtriple=amdgcn -mcpu=gfx900 %s -o - -stop-after=si-fix-sgpr-copies \
; RUN:   | FileCheck %s --check-prefix=LINKS
; LINKS: S_UADDO_PSEUDO
; LINKS: S_ADD_CO_PSEUDO
; LINKS: V_SUB_CO_U32_e64
; LINKS: V_SUBB_U32_e64

define amdgpu_kernel void @sums(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %uniform = call i64 @llvm.uadd.sat.i64(i64 %a, i64 %b)
  store volatile i64 %uniform, ptr addrspace(1) %out
  %loaded = load volatile i64, ptr addrspace(1) %out
  %from.vgpr = call i64 @llvm.usub.sat.i64(i64 %loaded, i64 %b)
  store volatile i64 %from.vgpr, ptr addrspace(1) %out
  %difference = sub i64 %a, %b
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %wide.lane = zext i32 %lane to i64
  %divergent = add i64 %difference, %wide.lane
  store volatile i64 %divergent, ptr addrspace(1) %out
  ret void
}
