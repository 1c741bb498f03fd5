; gfx1030:gisel. When the carry of a uniform add is copied from SCC into part of a register tuple,
; the machine scheduler leaves a broken live range.

define amdgpu_kernel void @seed1(ptr addrspace(1) %output, ptr addrspace(4) %input) {
entry:
  %x = load i32, ptr addrspace(4) %input
  %skip = icmp eq i32 %x, -16777217
  br i1 %skip, label %done, label %add
add:
  %pair = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %x, i32 -18215)
  %carry = extractvalue { i32, i1 } %pair, 1
  %word = zext i1 %carry to i32
  store i32 %word, ptr addrspace(1) %output
  %second = getelementptr inbounds i8, ptr addrspace(1) %output, i32 4
  %sum = extractvalue { i32, i1 } %pair, 0
  %far = getelementptr i8, ptr addrspace(1) %output, i32 64
  store i32 %sum, ptr addrspace(1) %far
  store i32 0, ptr addrspace(1) %second
  br label %done
done:
  ret void
}
