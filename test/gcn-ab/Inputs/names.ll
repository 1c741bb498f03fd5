; Names that mean something to YAML, the assembler, JSON, HTML or a terminal.

define amdgpu_kernel void @"</script><script>document.title='owned'</script>"(ptr addrspace(1) %p) {
  store i32 1000, ptr addrspace(1) %p
  ret void
}

define i32 @"say \22café\22 \5C now"(i32 %x) {
  %y = add i32 %x, 1000
  ret i32 %y
}

define amdgpu_kernel void @"\1B[31mred"() {
  ret void
}
