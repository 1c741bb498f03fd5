; What gcn-run needs to know of the functions in these tests: six inputs, and a place for results.
target triple = "amdgcn-amd-amdhsa"

define void @fires(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, ptr addrspace(1) %out) {
  ret void
}

define void @stays(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, ptr addrspace(1) %out) {
  ret void
}
