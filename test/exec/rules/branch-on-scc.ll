; DEFINE: %{flags} =
; DEFINE: %{run} = %llc -mtriple=amdgcn-amd-amdhsa %{flags} -filetype=obj %s -o - \
; DEFINE:   | gcn-run --buffer out:i64:4=7 --arg @out --arg i64=-2 --arg i64=3 --arg i64=1 \
; DEFINE:     --arg i64=4 --arg i64=0 --print out \
; DEFINE:   | FileCheck %s --match-full-lines
; REDEFINE: %{flags} = -mcpu=gfx803
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx900 -O0
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx942
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1030 -mattr=+wavefrontsize64
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1100
; RUN: %{run}
; REDEFINE: %{flags} = -mcpu=gfx1200
; RUN: %{run}
; RUN: %llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -gcn-stats %s -o /dev/null 2>&1 \
; RUN:   | grep -w branch-on-scc

; The first two sums are stored if they carry, and the last two if they do not.
; CHECK: out = 1 7 7 -2

define amdgpu_kernel void @branches(ptr addrspace(1) %out, i64 %large, i64 %three, i64 %one,
                                    i64 %four, i64 %zero) {
  %pair0 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %large, i64 %three)
  %sum0 = extractvalue {i64, i1} %pair0, 0
  %carry0 = extractvalue {i64, i1} %pair0, 1
  br i1 %carry0, label %write0, label %next0
write0:
  %at0 = getelementptr i64, ptr addrspace(1) %out, i32 0
  store i64 %sum0, ptr addrspace(1) %at0
  br label %next0
next0:
  %pair1 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %large, i64 %one)
  %sum1 = extractvalue {i64, i1} %pair1, 0
  %carry1 = extractvalue {i64, i1} %pair1, 1
  br i1 %carry1, label %write1, label %next1
write1:
  %at1 = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %sum1, ptr addrspace(1) %at1
  br label %next1
next1:
  %pair2 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %large, i64 %four)
  %sum2 = extractvalue {i64, i1} %pair2, 0
  %carry2 = extractvalue {i64, i1} %pair2, 1
  br i1 %carry2, label %next2, label %write2
write2:
  %at2 = getelementptr i64, ptr addrspace(1) %out, i32 2
  store i64 %sum2, ptr addrspace(1) %at2
  br label %next2
next2:
  %pair3 = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %large, i64 %zero)
  %sum3 = extractvalue {i64, i1} %pair3, 0
  %carry3 = extractvalue {i64, i1} %pair3, 1
  br i1 %carry3, label %next3, label %write3
write3:
  %at3 = getelementptr i64, ptr addrspace(1) %out, i32 3
  store i64 %sum3, ptr addrspace(1) %at3
  br label %next3
next3:
  ret void
}
