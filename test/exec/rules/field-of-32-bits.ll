; Stock LLVM 22 gives 0 for both fields.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -filetype=obj %s -o %t.o
; RUN: gcn-run %t.o --function=unsigned --set v0=0x76543210 --set v1=0xfedcba98 --print v0:x32 \
; RUN:   --print v1:x32 | FileCheck %s --match-full-lines --check-prefix=UNSIGNED
; RUN: gcn-run %t.o --function=signed --set v0=0x76543210 --set v1=0xfedcba98 --print v0:x32 \
; RUN:   --print v1:x32 | FileCheck %s --match-full-lines --check-prefix=SIGNED

; UNSIGNED: v0 = 0x98765432
; UNSIGNED: v1 = 0x00000000
define i64 @unsigned(i64 %x) {
  %shifted = lshr i64 %x, 8
  %field = and i64 %shifted, 4294967295
  ret i64 %field
}

; SIGNED: v0 = 0x98765432
; SIGNED: v1 = 0xffffffff
define i64 @signed(i64 %x) {
  %raised = shl i64 %x, 24
  %field = ashr i64 %raised, 32
  ret i64 %field
}
