#include "model/figure.h"

#include <glib.h>

const struct figure_info figure_infos[FIGURE_COUNT] = {
    [FIGURE_BYTES] = {"bytes", "code bytes", .is_counted = true},
    [FIGURE_INSTRUCTIONS] = {"instructions", "instructions", .is_counted = true},
    [FIGURE_VALU] = {"valu", "VALU", .is_counted = true, .is_part = true},
    [FIGURE_SALU] = {"salu", "SALU", .is_counted = true, .is_part = true},
    [FIGURE_MEMORY] = {"memory", "memory", .is_counted = true, .is_part = true},
    [FIGURE_OTHER] = {"other", "other", .is_counted = true, .is_part = true},
    [FIGURE_VGPRS] = {.key = "vgprs", .label = "VGPRs"},
    [FIGURE_AGPRS] = {.key = "agprs", .label = "AGPRs"},
    [FIGURE_SGPRS] = {.key = "sgprs", .label = "SGPRs"},
    [FIGURE_OCCUPANCY] = {"occupancy", "occupancy", .higher_is_better = true},
    [FIGURE_SCRATCH] = {.key = "scratch", .label = "scratch bytes"},
    [FIGURE_SGPR_SPILLS] = {.key = "sgpr_spills", .label = "SGPR spills"},
    [FIGURE_VGPR_SPILLS] = {.key = "vgpr_spills", .label = "VGPR spills"},
    [FIGURE_SPILL_STORES] = {.key = "spill_stores", .label = "spill stores"},
    [FIGURE_CYCLES] = {.key = "cycles", .label = "cycles (static estimate)"},
    [FIGURE_SLOTS] = {"slots", "issue slots", .is_counted = true},
    [FIGURE_LOOP_SLOTS] = {.key = "loop_slots", .label = "issue slots in loops"},
    [FIGURE_WAITS] = {"waits", "waits", .is_counted = true},
    [FIGURE_NOPS] = {"nops", "no-ops", .is_counted = true},
    [FIGURE_BRANCHES] = {"branches", "branches", .is_counted = true},
    [FIGURE_MOVES] = {"moves", "moves", .is_counted = true},
    [FIGURE_DUAL_ISSUE] = {"dual_issue", "dual-issue pairs", .is_counted = true,
                           .higher_is_better = true},
    [FIGURE_MATRIX] = {"matrix", "matrix instructions", .is_counted = true},
    [FIGURE_LOOP_CYCLES] = {.key = "loop_cycles", .label = "loop cycles (estimate)"},
    [FIGURE_EXECUTED] = {.key = "executed", .label = "executed slots"},
};

const enum figure figures_in_reading_order[FIGURE_COUNT] = {
    FIGURE_BYTES,        FIGURE_SLOTS,       FIGURE_LOOP_SLOTS,   FIGURE_EXECUTED,
    FIGURE_INSTRUCTIONS, FIGURE_VALU,        FIGURE_SALU,         FIGURE_MEMORY,
    FIGURE_OTHER,        FIGURE_WAITS,       FIGURE_NOPS,         FIGURE_BRANCHES,
    FIGURE_MOVES,        FIGURE_DUAL_ISSUE,  FIGURE_MATRIX,       FIGURE_VGPRS,
    FIGURE_AGPRS,        FIGURE_SGPRS,       FIGURE_OCCUPANCY,    FIGURE_SCRATCH,
    FIGURE_SGPR_SPILLS,  FIGURE_VGPR_SPILLS, FIGURE_SPILL_STORES, FIGURE_CYCLES,
    FIGURE_LOOP_CYCLES};

enum figure figure_with_key(const char *key) {
  int figure = 0;
  while (figure < FIGURE_COUNT && g_strcmp0(key, figure_infos[figure].key) != 0)
    figure++;
  return figure;
}

void figures_clear(int64_t figures[FIGURE_COUNT]) {
  for (int figure = 0; figure < FIGURE_COUNT; figure++)
    figures[figure] = NOT_MEASURED;
}

int64_t figure_loss(enum figure figure, int64_t a, int64_t b) {
  if (a == NOT_MEASURED || b == NOT_MEASURED)
    return 0;
  return figure_infos[figure].higher_is_better ? a - b : b - a;
}

bool gate_set_tolerance(struct gate *gate, const char *text) {
  char *end;
  gate->tolerance = g_ascii_strtod(text, &end);
  gate->in_percent = *end == '%';
  return (g_ascii_isdigit(*text) || *text == '.') && end != text && !end[gate->in_percent];
}

char *gate_tolerance_text(const struct gate *gate) {
  if (gate->tolerance == 0)
    return NULL;
  return g_strdup_printf("%.12g%s", gate->tolerance, gate->in_percent ? "%" : "");
}

bool gate_fails(const struct gate *gate, enum figure figure, int64_t a, int64_t b) {
  double allowed = gate->in_percent ? gate->tolerance * (double)a / 100 : gate->tolerance;
  int64_t loss = figure_loss(figure, a, b);
  return gate->is_on && loss > 0 && (double)loss > allowed;
}
