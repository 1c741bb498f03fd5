; gfx900. With buffer scratch and the C calling convention, the caller puts the first inreg
; arguments in s0 to s3, over the scratch resource, while the callee looks for them after it.

define internal i32 @increment(i32 inreg %x) {
  %sum = add i32 %x, 1
  ret i32 %sum
}

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
  %result = call i32 @increment(i32 inreg 1000)
  store i32 %result, ptr addrspace(1) %output
  ret void
}
