; gfx900. Instruction selection turns (x + y) + 0 + carry into x + y + carry although the carry-out
; is used, which then includes the overflow of x + y.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %x = call i32 asm sideeffect "", "=v,0"(i32 -5)
  %y = call i32 asm sideeffect "", "=v,0"(i32 7)
  %wrapped = add i32 %x, %y
  %high = zext i32 %wrapped to i64
  %shifted = shl i64 %high, 32
  %low = zext i32 %y to i64
  %wide = or i64 %shifted, %low
  %pair = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %wide, i64 100)
  %carry = extractvalue { i64, i1 } %pair, 1
  %sum = extractvalue { i64, i1 } %pair, 0
  %result = select i1 %carry, i64 0, i64 %sum
  store i64 %result, ptr addrspace(1) %output
  ret void
}
