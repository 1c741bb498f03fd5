; gfx1030:gisel. Two neighbouring loads become one of <2 x s32>, and the post-legalizer combiner
; replaces the s64 that is built from them by a copy of it, whose types do not match.

define amdgpu_kernel void @seed1(i32 %row) {
  %base = getelementptr [256 x i8], ptr addrspace(4) null, i32 %row
  %low.address = getelementptr i8, ptr addrspace(4) %base, i32 100
  %low = load i32, ptr addrspace(4) %low.address
  %high.address = getelementptr i8, ptr addrspace(4) %base, i32 104
  %high = load i32, ptr addrspace(4) %high.address
  %high.wide = zext i32 %high to i128
  %word3 = shl i128 %high.wide, 96
  %low.wide = zext i32 %low to i128
  %word2 = shl i128 %low.wide, 64
  %whole = or i128 %word3, %word2
  %shifted = lshr i128 %whole, 1
  %result = trunc i128 %shifted to i32
  store i32 %result, ptr addrspace(1) null
  ret void
}
