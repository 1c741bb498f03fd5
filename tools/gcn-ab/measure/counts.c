#include "measure/counts.h"

#include <stdlib.h>
#include <string.h>

/* The first match decides. */
static const struct {
  const char *prefix;
  enum figure figure;
} instruction_classes[] = {
    {"v_nop", FIGURE_OTHER},        {"v_", FIGURE_VALU},
    {"s_load", FIGURE_MEMORY},      {"s_store", FIGURE_MEMORY},
    {"s_buffer_", FIGURE_MEMORY},   {"s_scratch_", FIGURE_MEMORY},
    {"s_atomic_", FIGURE_MEMORY},   {"s_prefetch_", FIGURE_MEMORY},
    {"s_dcache_", FIGURE_MEMORY},   {"s_mem", FIGURE_MEMORY},
    {"s_wait", FIGURE_OTHER},       {"s_nop", FIGURE_OTHER},
    {"s_delay_alu", FIGURE_OTHER},  {"s_clause", FIGURE_OTHER},
    {"s_branch", FIGURE_OTHER},     {"s_cbranch", FIGURE_OTHER},
    {"s_call", FIGURE_OTHER},       {"s_setpc", FIGURE_OTHER},
    {"s_add_pc", FIGURE_OTHER},     {"s_swappc", FIGURE_OTHER},
    {"s_swap_pc", FIGURE_OTHER},    {"s_set_", FIGURE_OTHER},
    {"s_endpgm", FIGURE_OTHER},     {"s_barrier", FIGURE_OTHER},
    {"s_sendmsg", FIGURE_OTHER},    {"s_sleep", FIGURE_OTHER},
    {"s_setprio", FIGURE_OTHER},    {"s_sethalt", FIGURE_OTHER},
    {"s_trap", FIGURE_OTHER},       {"s_inst_", FIGURE_OTHER},
    {"s_icache_", FIGURE_OTHER},    {"s_denorm_mode", FIGURE_OTHER},
    {"s_round_mode", FIGURE_OTHER}, {"s_", FIGURE_SALU},
    {"global_", FIGURE_MEMORY},     {"flat_", FIGURE_MEMORY},
    {"scratch_", FIGURE_MEMORY},    {"buffer_", FIGURE_MEMORY},
    {"tbuffer_", FIGURE_MEMORY},    {"image_", FIGURE_MEMORY},
    {"ds_", FIGURE_MEMORY},         {"lds_", FIGURE_MEMORY},
    {"tensor_", FIGURE_MEMORY},     {"cluster_", FIGURE_MEMORY},
};

static enum figure class_of(const char *instruction) {
  for (size_t i = 0; i < G_N_ELEMENTS(instruction_classes); i++)
    if (g_str_has_prefix(instruction, instruction_classes[i].prefix))
      return instruction_classes[i].figure;
  return FIGURE_OTHER;
}

static bool starts_with_any(const char *text, const char *const *prefixes) {
  while (*prefixes && !g_str_has_prefix(text, *prefixes))
    prefixes++;
  return *prefixes;
}

/* A move with DPP or SDWA rearranges its value, so it is no mere copy. */
static unsigned moves_in(const char *text) {
  static const char *const moves[] = {"v_mov_b",    "s_mov_b",     "s_movk_", "v_pk_mov",
                                      "v_accvgpr_", "v_dual_mov_", NULL};
  if (starts_with_any(text, moves) && (strstr(text, "_dpp ") || strstr(text, "_sdwa ")))
    return 0;
  return starts_with_any(text, moves) + (strstr(text, ":: v_dual_mov_") != NULL);
}

static int64_t slots_of(const char *text) {
  if (g_str_has_prefix(text, "s_nop "))
    return strtol(text + strlen("s_nop "), NULL, 0) + 1;
  return !g_str_has_prefix(text, "s_delay_alu");
}

void counts_start(int64_t figures[FIGURE_COUNT]) {
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    if (figure_infos[figure].is_counted)
      figures[figure] = 0;
}

void counts_add(int64_t figures[FIGURE_COUNT], const struct instruction *instruction) {
  static const char *const nops[] = {"s_nop", "v_nop", NULL};
  static const char *const branches[] = {"s_branch", "s_cbranch", NULL};
  static const char *const matrices[] = {"v_mfma", "v_smfmac", "v_wmma", "v_swmmac", NULL};
  const char *text = instruction->text;
  figures[FIGURE_BYTES] += instruction->size;
  figures[FIGURE_INSTRUCTIONS]++;
  figures[class_of(text)]++;
  figures[FIGURE_SLOTS] += slots_of(text);
  figures[FIGURE_WAITS] += g_str_has_prefix(text, "s_wait");
  figures[FIGURE_NOPS] += starts_with_any(text, nops);
  figures[FIGURE_BRANCHES] += starts_with_any(text, branches) || instruction->target != NO_TARGET;
  figures[FIGURE_MOVES] += moves_in(text);
  figures[FIGURE_DUAL_ISSUE] += g_str_has_prefix(text, "v_dual_");
  figures[FIGURE_MATRIX] += starts_with_any(text, matrices);
}
