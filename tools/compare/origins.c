#include "origins.h"

#include <glib.h>

static unsigned index_of(const struct operand *operand) {
  return operand->reg + (operand->kind == OPERAND_VECTOR ? SCALAR_FILE_SIZE : 0);
}

uint64_t origin_of(const struct origins *origins, const struct operand *operand, unsigned dword) {
  return operand->dwords ? origins->of[index_of(operand) + MIN(dword, operand->dwords - 1U)] : 0;
}

static void pass_through(struct origins *origins, const struct alu_part *part) {
  for (unsigned dword = 0; dword < part->dst.dwords; dword++) {
    uint64_t origin = 0;
    for (unsigned i = 0; i < MAX_SOURCES && part->src[i].type && !origin; i++)
      origin = origin_of(origins, &part->src[i], dword);
    origins->of[index_of(&part->dst) + dword] = origin;
  }
}

void pass_origins_on(struct origins *origins, const struct instr *instr) {
  for (unsigned i = 0; i < instr->part_count; i++)
    pass_through(origins, &instr->parts[i]);
  for (unsigned i = 0; i < instr->use_count && !instr->part_count; i++) {
    const struct use *use = &instr->uses[i];
    for (unsigned half = 0; half < use->count && use->kind != USE_READ; half += 2)
      origins->of[(use->first + half) / 2] = 0;
  }
}

void note_origin(struct origins *origins, const struct instr *load, uint64_t address) {
  const struct operand *dst = &load->access.dst;
  for (unsigned dword = 0; dword < dst->dwords; dword++)
    origins->of[index_of(dst) + dword] = address / 4 * 4 + UINT64_C(4) * dword;
}
