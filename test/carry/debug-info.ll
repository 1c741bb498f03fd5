; Debug values change no instruction, and new instructions keep their pseudo's line.
; RUN: opt -passes=debugify -S %s -o %t.ll
; RUN: %llc -mtriple=amdgcn -mcpu=gfx900 -gcn-passes=carry %s -o - | grep -E '^.[sv]_' > %t.plain
; RUN: %llc -mtriple=amdgcn -mcpu=gfx900 -gcn-passes=carry %t.ll -o - | grep -E '^.[sv]_' > %t.debug
; RUN: diff %t.plain %t.debug
; RUN: %llc -mtriple=amdgcn -mcpu=gfx900 -stop-after=finalize-isel %t.ll -o - | FileCheck %s

; CHECK: S_ADD_U32 {{.*}} debug-location [[SUM:![0-9]+]]
; CHECK: S_ADDC_U32 {{.*}} debug-location [[SUM]]
; CHECK: DBG_VALUE %
; CHECK: S_SUB_U32 {{.*}} debug-location [[WIDE:![0-9]+]]
; CHECK: V_SUBB_U32_e64 {{.*}} debug-location [[WIDE]]

define void @sums(ptr addrspace(1) %out, i64 inreg %a, i64 inreg %b, i64 %high) {
  %pair = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %sum = extractvalue {i64, i1} %pair, 0
  %carry = extractvalue {i64, i1} %pair, 1
  %other = xor i64 %a, %b
  %chosen = select i1 %carry, i64 %other, i64 %sum
  %low = zext i64 %chosen to i128
  %wide.high = zext i64 %high to i128
  %shifted = shl i128 %wide.high, 64
  %mixed = or i128 %shifted, %low
  %wide.b = zext i64 %b to i128
  %difference = sub i128 %mixed, %wide.b
  store i128 %difference, ptr addrspace(1) %out
  ret void
}
