/* Lets a header-only CPU library compile for the GPU, and wraps its functions in kernels. Every
 * argument is uniform, so the library's 64-bit and 128-bit arithmetic runs on the scalar unit. */

#define memcmp __builtin_memcmp
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#define static_assert _Static_assert
#define malloc(size) 0
#define free(pointer)
#define fprintf(...)
/* Not a trap: stock llc 22.1.8 crashes on one among carry pseudos on gfx1100. */
#define exit(status) __builtin_unreachable()

/* Defines the kernel k_FUNCTION. The call's arguments are drawn from data, first and second. */
#define KERNEL(function, ...)                                                                      \
  __attribute__((amdgpu_kernel, flatten)) void k_##function(                                       \
      void *restrict out, const void *restrict data, unsigned long first, unsigned long second) {  \
    __auto_type result = function(__VA_ARGS__);                                                    \
    memcpy(out, &result, sizeof result);                                                           \
  }
