/* Exposure, a filmic curve and a luminance key: float constants, clamps and selects. */

static float filmic(float x) {
  float curve = x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f);
  return __builtin_fminf(__builtin_fmaxf(curve, 0.0f), 1.0f);
}

kernel void tone_map(global float4 *pixels, float exposure, uint count) {
  uint i = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
  if (i >= count)
    return;
  float4 in = pixels[i] * exposure;
  float luminance = 0.2126f * in.x + 0.7152f * in.y + 0.0722f * in.z;
  pixels[i] = (float4)(filmic(in.x), filmic(in.y), filmic(in.z), luminance > 0.18f ? 1.0f : 0.25f);
}
