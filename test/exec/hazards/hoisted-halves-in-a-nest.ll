; The two halves of one VGPR are filled at different depths of a nest, and both copies may be hoisted.
; RUN: llc -mcpu=gfx1100 -filetype=obj %s -o %t.stock.o
; RUN: %llc -mcpu=gfx1100 -filetype=obj %s -o %t.o
; RUN: gcn-run --compare %t.stock.o %t.o --module=%s

target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %u, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr <4 x i32>, ptr addrspace(1) %p, i32 %id
  %r = getelementptr i32, ptr addrspace(1) %q, i32 1
  %x = mul i32 %id, 123456789
  %x2 = bitcast i32 %x to <2 x i16>
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%i1, %end.inner]
  %v = phi <2 x i16> [%x2, %entry], [%b, %end.inner]
  %lo = trunc i32 %u to i16
  %vh = extractelement <2 x i16> %v, i32 1
  %a0 = insertelement <2 x i16> poison, i16 %lo, i32 0
  %a = insertelement <2 x i16> %a0, i16 %vh, i32 1
  store volatile <2 x i16> %a, ptr addrspace(1) %q
  store volatile i32 %id, ptr addrspace(1) %r
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%j1, %pack]
  %w = phi <2 x i16> [%a, %outer], [%b, %pack]
  %wl = extractelement <2 x i16> %w, i32 0
  store volatile i16 %wl, ptr addrspace(1) %r
  %c = icmp eq i32 %j, %n
  br i1 %c, label %then, label %pack
then:
  store volatile i32 %id, ptr addrspace(1) %r
  br label %pack
pack:
  %hi = trunc i32 %i to i16
  %wl2 = extractelement <2 x i16> %w, i32 0
  %b0 = insertelement <2 x i16> poison, i16 %wl2, i32 0
  %b = insertelement <2 x i16> %b0, i16 %hi, i32 1
  %bw = bitcast <2 x i16> %b to i32
  %t0 = insertelement <2 x i32> poison, i32 %bw, i32 0
  %t = insertelement <2 x i32> %t0, i32 %j, i32 1
  store volatile <2 x i32> %t, ptr addrspace(1) %r, align 4
  %j1 = add i32 %j, 1
  %more = icmp ult i32 %j1, 3
  br i1 %more, label %inner, label %end.inner
end.inner:
  %i1 = add i32 %i, 1
  %again = icmp ult i32 %i1, 3
  br i1 %again, label %outer, label %end
end:
  ret void
}
