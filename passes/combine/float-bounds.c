/* Minima and maxima of f32. The ISA manuals define each instruction with three operands by those
 * with two, so every input gives the same bits in every mode. */
#include "core/isa/dual-issue.h"
#include "passes/combine/combine.h"

#include <string.h>

#define MIN_AND_MAX OPCODES(V_MIN_F32_e64, V_MAX_F32_e64)

/* Reads the minimum or maximum that feeds source `n`. Three operands take a long form, and often a
 * move for a literal, so they are never smaller. */
static bool read_inner(const struct function *fn, const struct instr *outer, unsigned n,
                       struct instr *inner) {
  return read_listed_feeder(fn, outer->ref, outer->src[n], MIN_AND_MAX, inner) && !outer->mods[n] &&
         !inner->clamp && !inner->omod && !optimizes_for_size(fn);
}

/* Puts `opcode` of the inner sources and the other outer one in the place of `outer`. */
static bool fuse(struct edit *edit, unsigned opcode, const struct instr *inner,
                 const struct instr *outer, unsigned other) {
  struct instr fused = {
      inner->ref,
      opcode,
      .dst = outer->dst,
      .src = {as_source(inner->src[0]), as_source(inner->src[1]), as_source(outer->src[other])},
      .mods = {inner->mods[0], inner->mods[1], outer->mods[other]},
      .clamp = outer->clamp,
      .omod = outer->omod};
  return build_instr(edit, outer->ref, &fused) && retire(edit, outer->ref);
}

/* Two minima or maxima that feed a third can issue as a VOPD pair, so fusing one saves no slot. In
 * a loop, gcn-dual-issue renames registers to find the other a new partner. */
static bool has_paired_sources(struct function *fn, const struct instr *outer) {
  struct instr inner;
  for (unsigned n = 0; n < 2; n++)
    if (!has_dual_issue(fn) || !read_inner(fn, outer, n, &inner) || has_modifiers(&inner))
      return false;
  return !loop_of(fn, outer->ref);
}

/* v_max_f32 t, x, x
 * v_max_f32 d, t, y    ->    v_max3_f32 d, x, x, y
 * Selection quiets a NaN like this, and does not count that as a maximum. */
static bool fuse_min_max(struct edit *edit, struct instr *in) {
  static const uint16_t opcodes[2][2] = {{V_MIN3_F32_e64, V_MINMAX_F32_e64},
                                         {V_MAXMIN_F32_e64, V_MAX3_F32_e64}};
  struct instr inner;
  if (has_paired_sources(edit->fn, in))
    return false;
  for (unsigned n = 0; n < 2; n++) {
    if (!read_inner(edit->fn, in, n, &inner))
      continue;
    unsigned opcode = opcodes[inner.opcode == V_MAX_F32_e64][in->opcode == V_MAX_F32_e64];
    if (has_opcode(edit->fn, opcode) &&
        (same_operand(inner.src[0], inner.src[1]) || has_registers_to_spare(edit->fn)))
      return fuse(edit, opcode, &inner, in, !n);
  }
  return false;
}

static bool read_bound(const struct function *fn, const struct instr *in, float *bound) {
  int64_t bits;
  if (in->mods[1] || !holds_number(fn, in->src[1], &bits))
    return false;
  memcpy(bound, &(uint32_t){bits}, sizeof *bound);
  return true;
}

/* v_max_f32 t, x, 0
 * v_min_f32 d, t, 6.0    ->    v_med3_f32 d, x, 0, 6.0
 * For a NaN, v_med3 gives min(min(x, low), high): the same as these two, but not as the two in the
 * other order. It finds its greatest operand by a compare, which takes -0 for +0, so the high bound
 * must not be, or be flushed to, a zero. */
static bool clamp_float(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct instr inner;
  float low, high;
  return read_inner(fn, in, 0, &inner) && inner.opcode == V_MAX_F32_e64 &&
         read_bound(fn, &inner, &low) && read_bound(fn, in, &high) && low < high &&
         __builtin_isnormal(high) && fuse(edit, V_MED3_F32_e64, &inner, in, 1);
}

struct rule float_bound_rules[] = {
    {"fuse-min-max", "Two float minima or maxima become one instruction", EXTRA, MIN_AND_MAX,
     .propose = fuse_min_max},
    {"clamp-float", "Clamp a float between two constants with one v_med3", EXTRA,
     OPCODES(V_MIN_F32_e64), .propose = clamp_float},
    END_OF_RULES,
};
