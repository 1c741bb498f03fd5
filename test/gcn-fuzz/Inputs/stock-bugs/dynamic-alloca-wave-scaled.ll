; gfx900. With buffer scratch, a dynamic alloca's address is the stack pointer itself, which
; counts the bytes of the whole wave and not those of one lane.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %fixed = alloca [32768 x i8], addrspace(5)
  store volatile i8 1, ptr addrspace(5) %fixed
  %word = load i32, ptr addrspace(4) %input
  %few = and i32 %word, 3
  %count = add i32 %few, 1
  %dynamic = alloca i32, i32 %count, align 128, addrspace(5)
  store volatile i32 2, ptr addrspace(5) %dynamic
  %value = load volatile i32, ptr addrspace(5) %dynamic
  store i32 %value, ptr addrspace(1) %output
  ret void
}
