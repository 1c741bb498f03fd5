; A C++ kernel with two nested loops and their source lines, and a function with a long name.

define amdgpu_kernel void @_Z4fillIiEvPT_i(ptr addrspace(1) %p, i32 %n) !dbg !3 {
entry:
  br label %row

row:
  %i = phi i32 [ 0, %entry ], [ %i.next, %row.end ]
  %start = mul i32 %i, %n, !dbg !5
  br label %column, !dbg !5

column:
  %j = phi i32 [ 0, %row ], [ %j.next, %column ]
  %value = xor i32 %start, %j, !dbg !6
  store volatile i32 %value, ptr addrspace(1) %p, !dbg !6
  %j.next = add i32 %j, 1, !dbg !6
  %j.more = icmp slt i32 %j.next, %n, !dbg !6
  br i1 %j.more, label %column, label %row.end, !dbg !6

row.end:
  %i.next = add i32 %i, 1, !dbg !5
  %i.more = icmp slt i32 %i.next, %n, !dbg !5
  br i1 %i.more, label %row, label %exit, !dbg !5

exit:
  ret void
}

define i32 @_ZN7rocprim6detail21block_scan_with_carryINS_14default_configENS_21transform_iterator_ofIPKfEEEEiT_T0_(i32 %x) {
  %y = mul i32 %x, 77
  ret i32 %y
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "<i>fill.hip", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "fill", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, scope: !3)
!6 = !DILocation(line: 3, scope: !3)
