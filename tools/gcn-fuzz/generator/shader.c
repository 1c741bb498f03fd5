/* What graphics shaders add: kills, whole-quad mode, images and exports. */
#include "generator.h"

/* Few lanes go, so that the rest of the shader has some left. */
void emit_kill(struct generator *g) {
  LLVMValueRef stays = condition(g);
  if (chance(g, 70)) {
    LLVMValueRef bits = binary_with(g, LLVMAnd, some_lane_input(g, g->i32), 3);
    stays = binary(g, LLVMOr, stays, LLVMBuildIsNotNull(g->builder, bits, ""));
  }
  INTRINSIC(g, chance(g, 50) ? "llvm.amdgcn.kill" : "llvm.amdgcn.wqm.demote", stays);
  if (chance(g, 30)) {
    g->traits.divergent = true;
    define(g, intrinsic(g, "llvm.amdgcn.live.mask", NULL, 0));
  }
}

/* The difference between two lanes of a quad, for which helper lanes compute the value too. */
void emit_derivative(struct generator *g) {
  LLVMValueRef value = operand(g, g->i32), lanes[2];
  for (unsigned i = 0; i < 2; i++)
    lanes[i] = move_dpp(g, splat(g->i32, 0), value, below(g, 256));
  LLVMValueRef difference = binary(g, LLVMSub, lanes[0], lanes[1]);
  define(g, INTRINSIC(g, "llvm.amdgcn.wqm", difference));
}

/* Made of an integer, since the bits of a computed NaN are open. */
static LLVMValueRef plain_float(struct generator *g) {
  return LLVMBuildSIToFP(g->builder, operand_or_constant(g, g->i32, 15), g->f32, "");
}

/* The interpreter's result is a hash of the coordinates and the descriptors. */
void emit_image_sample(struct generator *g) {
  LLVMTypeRef types[] = {g->f32, g->f32, LLVMVectorType(g->i32, 8), LLVMVectorType(g->i32, 4)};
  bool has_depth = chance(g, 40);
  LLVMValueRef arguments[9];
  unsigned count = 0;
  arguments[count++] = splat(g->i32, 1 << below(g, 4));
  for (unsigned axis = 0; axis < (has_depth ? 3 : 2); axis++)
    arguments[count++] = plain_float(g);
  arguments[count++] = load_input(g, types[2], 0, false);
  arguments[count++] = load_input(g, types[3], 32, false);
  arguments[count++] = splat(g->i1, 0);
  arguments[count++] = splat(g->i32, 0);
  arguments[count++] = splat(g->i32, 0);
  const char *name = has_depth ? "llvm.amdgcn.image.sample.3d" : "llvm.amdgcn.image.sample.2d";
  LLVMValueRef texel = overloaded_intrinsic(g, name, types, G_N_ELEMENTS(types), arguments, count);
  g->traits.divergent = true;
  define(g, LLVMBuildBitCast(g->builder, texel, g->i32, ""));
}

void emit_export(struct generator *g) {
  enum { FIRST_COLOUR = 0, FIRST_POSITION = 12, CHANNELS = 4 };
  bool is_pixel = g->offers & QUADS;
  LLVMValueRef arguments[2 + CHANNELS + 2] = {
      splat(g->i32, is_pixel ? FIRST_COLOUR : FIRST_POSITION), splat(g->i32, 0xf)};
  begin_statement(g, false);
  for (unsigned i = 0; i < CHANNELS; i++)
    arguments[2 + i] = LLVMBuildBitCast(g->builder, operand_or_constant(g, g->i32, 40), g->f32, "");
  arguments[2 + CHANNELS] = splat(g->i1, true);
  arguments[3 + CHANNELS] = splat(g->i1, is_pixel);
  overloaded_intrinsic(g, "llvm.amdgcn.exp", &g->f32, 1, arguments, G_N_ELEMENTS(arguments));
}
