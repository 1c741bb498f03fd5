; gfx803:O0. The post-RA bundler puts a KILL into one bundle with the load of a stack argument that
; it reads. The bundle then reads a register that nothing before it defines, and fails to verify.

define <2 x float> @callee(ptr addrspace(1) %unused, [28 x i32] %fill, <2 x float> %pair,
                           i32 %word, ptr addrspace(5) %first, ptr addrspace(5) %second) {
  %a = call ptr addrspace(5) asm sideeffect "", "=v,0"(ptr addrspace(5) %second)
  %b = call ptr addrspace(5) asm sideeffect "", "=v,0"(ptr addrspace(5) %first)
  store i32 %word, ptr addrspace(1) null
  ret <2 x float> zeroinitializer
}
