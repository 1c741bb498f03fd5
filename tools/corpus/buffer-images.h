/* Stands in for OpenCL images in darktable's kernels: libclc has no image functions, and gfx942 no
 * image instructions. An image is a buffer of float4, read at the nearest pixel inside it. */

typedef struct {
  int width, height, pitch;
  float4 pixels[];
} buffer_image;

#define image2d_t global buffer_image *
#define read_only const
#define __read_only const
#define write_only
#define __write_only

#define read_imagef(image, sampler, position)                                                      \
  ({                                                                                               \
    __auto_type read_at = (position);                                                              \
    (image)->pixels[clamp((int)read_at.y, 0, (image)->height - 1) * (image)->pitch +               \
                    clamp((int)read_at.x, 0, (image)->width - 1)];                                 \
  })

/* The colour is variadic because a vector literal may hold commas. */
#define write_imagef(image, position, ...)                                                         \
  ({                                                                                               \
    int2 write_at = (position);                                                                    \
    (image)->pixels[write_at.y * (image)->pitch + write_at.x] = (__VA_ARGS__);                     \
  })

#define read_imageui(image, sampler, position) as_uint4(read_imagef(image, sampler, position))
#define write_imageui(image, position, colour)                                                     \
  write_imagef(image, position, as_float4((uint4)(colour)))
