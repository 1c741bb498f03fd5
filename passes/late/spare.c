#include "passes/late/spare.h"

#include <stdlib.h>

enum {
  CHUNK = 16,
  /* More steps than this may put a branch out of reach, and a long branch needs two SGPRs. */
  LONG_FUNCTION = 8192
};

/* ---- Which registers cost nothing ---- */

static unsigned count_up_to_highest(const struct places *set, unsigned first, unsigned count) {
  while (count && !has_place(set, first + count - 1))
    count--;
  return count;
}

/* The SGPRs that a wave may have without fewer waves fitting a SIMD. VCC, FLAT_SCRATCH and
 * XNACK_MASK take up to six more, and the hardware rounds the sum up to 16, or 8 before gfx8. */
static unsigned sgpr_budget(const struct function *fn, unsigned vgprs) {
  if (fn->generation >= GFX10)
    return SGPR_PLACES;
  if (fn->generation < GFX8)
    return 48 - 4;
  if (has_feature(fn, FEATURE_gfx90a_insts))
    return vgprs > 64 ? SGPR_PLACES : 96 - 6; /* seven waves at most, or eight */
  if (vgprs > 32)
    return SGPR_PLACES;
  return (vgprs > 28 ? 96 : 80) - 6;
}

/* VGPRs are handed out in blocks, so the rest of the last block is free. */
static unsigned vgpr_budget(const struct function *fn, unsigned vgprs) {
  unsigned block = fn->wave32 ? 8 : 4;
  return (vgprs + block - 1) / block * block;
}

/* Chain and whole-wave functions keep values in the inactive lanes of any VGPR. */
static bool may_borrow_vgprs(const struct function *fn) {
  switch (LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref))) {
  case LLVMCCallConv:
  case LLVMFastCallConv:
  case LLVMAMDGPUKERNELCallConv:
  case LLVMAMDGPUVSCallConv:
  case LLVMAMDGPUGSCallConv:
  case LLVMAMDGPUPSCallConv:
  case LLVMAMDGPUCSCallConv:
  case LLVMAMDGPUHSCallConv:
    return true;
  default:
    return false;
  }
}

/* A caller in this module keeps its values in the registers that its callee leaves alone. */
static bool has_callers(const struct function *fn) {
  LLVMValueRef function = MIRGetIRFunction(fn->ref);
  return LLVMGetFunctionCallConv(function) != LLVMAMDGPUKERNELCallConv && LLVMGetFirstUse(function);
}

static struct places find_usable(const struct code *code) {
  struct places named = {{0}}, written = {{0}}, usable = {{0}};
  for (const struct step *step = code->steps; step < code->steps + code->step_count; step++) {
    add_places(&written, &step->writes);
    if (!has_trait(step->opcode, IS_CALL | IS_META))
      add_places(&named, &step->writes);
  }
  unsigned sgprs = count_up_to_highest(&named, 0, SGPR_PLACES);
  unsigned vgprs = count_up_to_highest(&named, FIRST_VGPR_PLACE, PLACE_COUNT - FIRST_VGPR_PLACE);
  unsigned budget = sgpr_budget(code->fn, vgprs);
  add_run(&usable, (struct run){0, budget > sgprs ? budget : sgprs});
  if (may_borrow_vgprs(code->fn))
    add_run(&usable, (struct run){FIRST_VGPR_PLACE, vgpr_budget(code->fn, vgprs)});
  remove_places(&usable, &code->reserved);
  if (has_callers(code->fn))
    keep_places(&usable, &written);
  if (code->step_count > LONG_FUNCTION) {
    remove_place(&usable, 28);
    remove_place(&usable, 29);
  }
  return usable;
}

/* ---- Where they are free ---- */

/* A register that a load may still be filling is not free: a write would have to wait for it. */
static void mark_busy(struct spares *spares, const struct block *block, struct places *loading) {
  for (unsigned i = block->first; i < block->end; i++) {
    const struct step *step = &spares->code->steps[i];
    struct places busy = step->reads;
    add_places(&busy, &step->writes);
    remove_places(loading, &busy);
    if (is_memory_access(step))
      add_places(loading, &step->writes);
    add_places(&busy, &step->live_after);
    add_places(&busy, loading);
    spares->busy[i] = busy;
    add_places(&spares->chunk_busy[i / CHUNK], &busy);
    add_places(&spares->chunk_writes[i / CHUNK], &step->writes);
  }
}

void open_spares(const struct code *code, struct spares *spares) {
  unsigned chunks = code->step_count / CHUNK + 1;
  *spares = (struct spares){.code = code, .usable = find_usable(code)};
  spares->busy = allocate_raw(code->step_count, sizeof *spares->busy);
  spares->chunk_busy = allocate(chunks, 3 * sizeof *spares->chunk_busy);
  spares->chunk_writes = spares->chunk_busy + chunks;
  spares->chunk_claims = spares->chunk_writes + chunks;

  struct places *loading = allocate(code->block_count, sizeof *loading);
  for (unsigned b = 0; b < code->block_count; b++) {
    const struct block *block = &code->blocks[b];
    for (unsigned i = 0; i < block->predecessor_count; i++)
      if (block->predecessors[i] < b)
        add_places(&loading[b], &loading[block->predecessors[i]]);
    mark_busy(spares, block, &loading[b]);
  }
  free(loading);
}

void close_spares(struct spares *spares) {
  free(spares->busy);
  free(spares->chunk_busy);
}

struct places usable_registers(const struct spares *spares, bool vgprs) {
  struct places usable = spares->usable;
  for (unsigned i = 0; i < PLACE_WORDS; i++)
    if (is_vgpr_place(64 * i) != vgprs)
      usable.words[i] = 0;
  return usable;
}

/* Where the steps from `first` up to `end` leave their first chunk. */
static unsigned chunk_end(unsigned first, unsigned end) {
  unsigned next = (first / CHUNK + 1) * CHUNK;
  return next < end ? next : end;
}

void keep_free(const struct spares *spares, unsigned first, unsigned end,
               struct places *candidates) {
  struct places left = *candidates;
  for (unsigned next; first < end && places_meet(&left, &left); first = next) {
    next = chunk_end(first, end);
    if (next - first == CHUNK) {
      remove_places(&left, &spares->chunk_busy[first / CHUNK]);
      continue;
    }
    remove_places(&left, &spares->chunk_claims[first / CHUNK]);
    for (unsigned i = first; i < next; i++)
      remove_places(&left, &spares->busy[i]);
  }
  *candidates = left;
}

bool is_written(const struct spares *spares, unsigned first, unsigned end, unsigned place) {
  while (first < end) {
    bool whole = chunk_end(first, end) - first == CHUNK;
    if (has_place(whole ? &spares->chunk_writes[first / CHUNK] : &spares->code->steps[first].writes,
                  place))
      return true;
    first += whole ? CHUNK : 1;
  }
  return false;
}

void claim(struct spares *spares, unsigned first, unsigned end, unsigned place) {
  for (unsigned next; first < end; first = next) {
    next = chunk_end(first, end);
    add_place(&spares->chunk_busy[first / CHUNK], place);
    if (next - first == CHUNK)
      add_place(&spares->chunk_claims[first / CHUNK], place);
    else
      for (unsigned i = first; i < next; i++)
        add_place(&spares->busy[i], place);
  }
}
