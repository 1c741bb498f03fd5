; A key that LLVM's machineFunctionInfo lacks is an error, and counts as the answer that rules out
; an output modifier.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -stop-after=finalize-isel %s -o - \
; RUN:   | sed -n '/^machineFunctionInfo/,/^body/p' > %t
; RUN: gcn-function-info < %t | FileCheck %s --check-prefix=WHOLE --implicit-check-not=error
; RUN: grep -v -e ieee -e denormals -e noSignedZeros %t | gcn-function-info | FileCheck %s
; RUN: grep -v stackPtrOffsetReg %t | gcn-function-info | FileCheck %s --check-prefix=STACK

; WHOLE: ieee 0, no signed zeros 1, denormals 0 0

; CHECK-DAG: error: gcnpasses needs `ieee`, which this LLVM's machineFunctionInfo lacks
; CHECK-DAG: error: gcnpasses needs `noSignedZerosFPMath`
; CHECK-DAG: error: gcnpasses needs `fp32-output-denormals`
; CHECK-DAG: error: gcnpasses needs `fp64-fp16-output-denormals`
; CHECK: ieee 1, no signed zeros 0, denormals 1 1

; STACK: error: gcnpasses needs `stackPtrOffsetReg`

define amdgpu_ps void @shader() "denormal-fp-math"="preserve-sign" "no-signed-zeros-fp-math"="true" {
  ret void
}
