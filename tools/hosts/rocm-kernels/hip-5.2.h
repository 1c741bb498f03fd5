// What Debian 12's HIP 5.2 and rocPRIM 5.3 expect of the compiler, and clang has since dropped.
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define __AMDGCN_WAVEFRONT_SIZE 32
#define __gfx1030__ 1 // the last chip with these waves and DPP modes that the headers know
#else
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif

#define __llvm_amdgcn_rcp_f16(x) (_Float16(1) / (x))
#define __llvm_amdgcn_rcp_2f16(x) (_Float16(1) / _Float16_2(x))

// Device libraries that are recent enough for gfx942 and gfx11 lack this function.
#include <hip/hip_runtime.h>

extern "C" __device__ inline void __atomic_work_item_fence(unsigned, __memory_order order,
                                                           __memory_scope scope) {
  if (scope != __memory_scope_work_group)
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
  else if (order == __memory_order_release)
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  else if (order == __memory_order_acquire)
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  else
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
