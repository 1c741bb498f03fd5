define amdgpu_ps void @seed1(ptr addrspace(1) inreg %output, ptr addrspace(4) inreg %input) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %stays = icmp ugt i32 %lane, 5
  call void @llvm.amdgcn.kill(i1 %stays)
  %cell = getelementptr i32, ptr addrspace(1) %output, i32 %lane
  store i32 %lane, ptr addrspace(1) %cell
  ret void
}
