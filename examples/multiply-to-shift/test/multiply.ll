; RUN: %llc -mtriple=amdgcn -mcpu=gfx1030 "%s" -o - | FileCheck "%s"

; CHECK-LABEL: by_seven:
; CHECK:       v_lshlrev_b32_e32 [[T:v[0-9]+]], 3, v0
; CHECK-NEXT:  v_sub_nc_u32_e32 v0, [[T]], v0
define i32 @by_seven(i32 %x) {
  %product = mul i32 %x, 7
  ret i32 %product
}

; CHECK-LABEL: by_eleven:
; CHECK:       v_mul_lo_u32 v0, v0, 11
define i32 @by_eleven(i32 %x) {
  %product = mul i32 %x, 11
  ret i32 %product
}

; The rule says nothing of gfx8, which has no subtract without a carry. The commit refuses.
; RUN: %llc -mtriple=amdgcn -mcpu=gfx803 -pass-remarks-missed=gcn "%s" -o /dev/null 2>&1 \
; RUN:   | FileCheck "%s" --check-prefix=GFX8
; GFX8: multiply-to-shift was refused: an instruction has no encoding
