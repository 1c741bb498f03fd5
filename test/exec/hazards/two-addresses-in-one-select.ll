; One s_cselect reads two addresses that share-getpc would both rename.
; RUN: %llc -mcpu=gfx1100 -filetype=null %s
; RUN: gcn-ab --run --mcpu gfx1030,gfx1100,gfx1201 %s > /dev/null

target triple = "amdgcn-amd-amdhsa"

@a = protected addrspace(1) global i32 0
@b = protected addrspace(1) global i32 0
@c = protected addrspace(1) global i32 0
@d = protected addrspace(1) global i32 0

define amdgpu_kernel void @two_selects(i32 %x, i32 %y) {
  %p = icmp eq i32 %x, 0
  %q = icmp eq i32 %y, 0
  %less = icmp ult i32 %x, %y
  %both = and i1 %p, %less
  %first = select i1 %both, ptr addrspace(1) @a, ptr addrspace(1) @b
  store i32 1, ptr addrspace(1) %first
  %second = select i1 %q, ptr addrspace(1) @c, ptr addrspace(1) @d
  store i32 2, ptr addrspace(1) %second
  ret void
}
