; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -stop-after=finalize-isel %s -o - \
; RUN:   | FileCheck %s --implicit-check-not=U64_PSEUDO --implicit-check-not=WAVE_REDUCE \
; RUN:     --implicit-check-not=SIMULATED_TRAP
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj %s -o /dev/null
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 -filetype=obj %s -o /dev/null
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -gcn-stats %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=GFX11
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -gcn-stats %s -o /dev/null 2>&1 \
; RUN:   | FileCheck %s --check-prefix=GFX10

; Only gfx11 simulates traps, and one that code follows needs no help.
; GFX11: {{ 3 .*expand-trap-first|expand-trap-first.* 3$}}
; GFX10-NOT: expand-trap-first

; CHECK-LABEL: name: two_traps
; CHECK: S_TRAP 2
; CHECK: S_ADDC_U32
; CHECK: S_TRAP 2
; CHECK: V_READLANE_B32
define amdgpu_kernel void @two_traps(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %zero = icmp eq i64 %a, 0
  br i1 %zero, label %first, label %add
first:
  call void @llvm.trap()
  unreachable
add:
  %sum = add i64 %a, %b
  store i64 %sum, ptr addrspace(1) %out
  %seven = icmp eq i64 %sum, 7
  br i1 %seven, label %second, label %reduce
second:
  call void @llvm.trap()
  unreachable
reduce:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %max = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %lane, i32 0)
  store i32 %max, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: name: call_after_trap
; CHECK: adjustsStack: true
define void @call_after_trap(i32 inreg %a, ptr inreg %callee) {
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %bad, label %good
bad:
  call void @llvm.trap()
  unreachable
good:
  call void %callee()
  ret void
}

; CHECK-LABEL: name: code_follows_the_trap
; CHECK: S_CBRANCH_EXECNZ
; CHECK: V_READLANE_B32
define i32 @code_follows_the_trap(i32 %a) {
  call void @llvm.trap()
  %max = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %a, i32 0)
  ret i32 %max
}

; CHECK-LABEL: name: block_follows_the_trap
; CHECK: S_TRAP 2
define void @block_follows_the_trap(i32 inreg %a, ptr addrspace(1) %out) {
  %zero = icmp eq i32 %a, 0
  br i1 %zero, label %bad, label %good
bad:
  call void @llvm.trap()
  br label %good
good:
  store i32 %a, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: name: empty_block
define void @empty_block() {
  unreachable
}
