; gfx1030:gisel. RegBankSelect makes a G_ZEXT from 32 bits to 32, which fails to verify.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %word = load i32, ptr addrspace(4) %input
  %top = lshr i32 %word, 28
  %shifted = shl i32 %top, 11
  %byte = trunc i32 %shifted to i8
  %difference = sub i8 %byte, -108
  %int = sext i8 %difference to i32
  %long = sext i32 %int to i64
  %sum = sub i64 %long, -64
  %result = trunc i64 %sum to i32
  store i32 %result, ptr addrspace(1) %output
  ret void
}
