; LLVM's SDWA pass would drop a sign extension, or take byte 1 of byte 1 for byte 1. The first function and
; the last go wrong in stock llc too.
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-stats -filetype=obj %s -o %t.o 2>&1 \
; RUN:   | FileCheck %s --check-prefix=FIRES
; RUN: gcn-run %t.o --function=float_reader --set v0=0x80000000 --print v0 | FileCheck %s --check-prefix=NAN
; RUN: gcn-run %t.o --function=merged_shifts --set v0=0x8000 --print v0 | FileCheck %s --check-prefix=NAN
; RUN: gcn-run %t.o --function=byte_of_byte --set v0=0x400 --set v1=5 --print v0 | FileCheck %s --check-prefix=BYTE
; RUN: gcn-run %t.o --function=narrow_sign --set v0=0x8000 --set v1=0 --print v0:x32 | FileCheck %s --check-prefix=SIGN

; SIGN: v0 = 0x0000ff80
; FIRES: hide-selection 4
; NAN: v0 = 1{{$}}
; BYTE: v0 = 0{{$}}

define i32 @float_reader(i32 %y) {
  %e = ashr i32 %y, 24
  %f = bitcast i32 %e to float
  %c = fcmp uno float %f, 0.0
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @merged_shifts(i32 %y) {
  %t = lshr i32 %y, 4
  %e = call i32 @llvm.amdgcn.sbfe.i32(i32 %t, i32 4, i32 8)
  %f = bitcast i32 %e to float
  %c = fcmp uno float %f, 0.0
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @byte_of_byte(i32 %y, i32 %z) {
  %s = shl i32 %y, 16
  %x = ashr i32 %s, 24
  %t = lshr i32 %x, 8
  %d = and i32 %t, 124
  %u = xor i32 %x, %z
  %r = mul i32 %d, %u
  ret i32 %r
}

define i32 @narrow_sign(i16 %v, i32 %y) {
  %a = ashr i16 %v, 8
  %z = zext i16 %a to i32
  %r = xor i32 %z, %y
  ret i32 %r
}
