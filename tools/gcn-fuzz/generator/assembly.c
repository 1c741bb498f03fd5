/* Inline assembly that computes and that clobbers. host.c knows what each form means. */
#include "generator.h"

/* Fixed registers are low ones, which the allocator would otherwise use. */
static unsigned some_vgpr(struct generator *g) {
  return below(g, 10);
}

static unsigned some_sgpr(struct generator *g) {
  return 4 + below(g, 16);
}

/* From gfx12 on, an access to an SGPR can need a wait, and LLVM does not look into assembly. */
static bool may_use_sgprs(const struct generator *g) {
  return g->generation < 12;
}

void clobber_register(struct generator *g) {
  unsigned kind = below(g, !may_use_sgprs(g) ? 2 : g->offers & ROOM ? 4 : 3);
  if (kind == 0) {
    inline_assembly(g, chance(g, 50) ? "s_cmp_eq_u32 0, 0" : "s_cmp_lg_u32 0, 0", "~{scc}", NULL,
                    0);
  } else if (kind == 2) {
    inline_assembly(g, "s_mov_b32 vcc_lo, 0x5a5a5a5a", "~{vcc}", NULL, 0);
  } else {
    char file = kind == 1 ? 'v' : 's';
    unsigned number = kind == 1 ? some_vgpr(g) : some_sgpr(g);
    g_autofree char *text = g_strdup_printf("%c_mov_b32 %c%u, 0x5a5a5a5a", file, file, number);
    g_autofree char *clobber = g_strdup_printf("~{%c%u}", file, number);
    inline_assembly(g, text, clobber, NULL, 0);
  }
}

static LLVMValueRef in_sgpr(struct generator *g) {
  bool scalar = g->scalar;
  g->scalar = true;
  LLVMValueRef value = operand_or_constant(g, g->i32, 30);
  g->scalar = scalar;
  return LLVMIsConstant(value) ? value : INTRINSIC(g, "llvm.amdgcn.readfirstlane", value);
}

void emit_assembly(struct generator *g) {
  g->scalar &= may_use_sgprs(g);
  char file = g->scalar ? 's' : 'v';
  char first_file = g->scalar || (may_use_sgprs(g) && chance(g, 30)) ? 's' : 'v';
  LLVMValueRef sources[2];
  sources[0] = first_file == 's' ? in_sgpr(g) : operand_or_constant(g, g->i32, 30);
  sources[1] = g->scalar ? in_sgpr(g) : operand_or_constant(g, g->i32, 30);
  if (chance(g, 40))
    clobber_register(g);

  g_autoptr(GString) constraints = g_string_new(chance(g, 25) ? "=&" : "=");
  bool is_fixed = g->offers & ROOM && chance(g, 30);
  if (is_fixed)
    g_string_append_printf(constraints, "{%c%u}", file, g->scalar ? some_sgpr(g) : some_vgpr(g));
  else
    g_string_append_c(constraints, file);
  g_string_append_printf(constraints, ",%c,%c%s", first_file, file, g->scalar ? ",~{scc}" : "");
  g->traits.divergent |= !g->scalar;
  const char *text = g->scalar ? "s_xor_b32 $0, $1, $2" : "v_xor_b32 $0, $1, $2";
  LLVMValueRef result = inline_assembly(g, text, constraints->str, sources, 2);
  /* The inversion avoids fixed-result-copied-into-tuple.ll. */
  define(g, is_fixed ? LLVMBuildNot(g->builder, result, "") : result);
}
