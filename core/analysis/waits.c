#include "core/analysis/waits.h"

#include <stdlib.h>
#include <string.h>

enum { SGPR_COUNT = 106, VGPR_COUNT = 256, LOOK_BACK = 24, LOOK_AHEAD = 128 };

#define VCC_BITS ((sgpr_set)3 << SGPR_COUNT)

struct block_waits {
  struct wait_state start, end;
  unsigned first, count; /* its accesses, while the function is read */
  bool writes_vcc;
  bool calls_first; /* a call or a return may follow its start before any write of VCC */
};

/* ---- Sets ---- */

sgpr_set sgprs_of(unsigned reg) {
  struct register_info info = register_table[reg];
  unsigned first = ((unsigned)info.first_unit - register_table[SGPR0].first_unit) / 2;
  if (reg == VCC || reg == VCC_LO || reg == VCC_HI)
    first = SGPR_COUNT + (reg == VCC_HI);
  else if (first >= SGPR_COUNT)
    return 0;
  return (sgpr_set)((UINT64_C(1) << (info.unit_count + 1) / 2) - 1) << first;
}

sgpr_set whole_pairs(sgpr_set set) {
  const sgpr_set even = ~(sgpr_set)0 / 3;
  return set | (set & even) << 1 | (set >> 1 & even);
}

void add_dwords(struct dword_set *set, unsigned reg) {
  struct register_info info = register_table[reg];
  if (info.bank != BANK_VGPR) {
    set->sgprs |= sgprs_of(reg);
    return;
  }
  unsigned first = ((unsigned)info.first_unit - register_table[VGPR0].first_unit) / 2;
  for (unsigned n = first; n < first + (info.unit_count + 1) / 2 && n < VGPR_COUNT; n++)
    set->vgprs[n / 64] |= UINT64_C(1) << n % 64;
}

static void add_vgprs(struct dword_set *set, const struct dword_set *other) {
  for (unsigned i = 0; i < 4; i++)
    set->vgprs[i] |= other->vgprs[i];
}

static void add_all(struct dword_set *set, const struct dword_set *other) {
  set->sgprs |= other->sgprs;
  add_vgprs(set, other);
}

/* Removes `other` from the set, and returns whether that changed it. */
static bool take(struct dword_set *set, const struct dword_set *other) {
  uint64_t found = (set->sgprs & other->sgprs) != 0;
  set->sgprs &= ~other->sgprs;
  for (unsigned i = 0; i < 4; i++) {
    found |= set->vgprs[i] & other->vgprs[i];
    set->vgprs[i] &= ~other->vgprs[i];
  }
  return found;
}

static bool has_vgprs(const struct dword_set *set) {
  return set->vgprs[0] | set->vgprs[1] | set->vgprs[2] | set->vgprs[3];
}

struct access access_of(MIRInstrRef ref) {
  struct access in = {.opcode = MIRGetOpcode(ref)};
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    MIRGlance op = MIRGlanceAtOperand(ref, i);
    if (op.is_def || op.is_use)
      add_dwords(op.is_def ? &in.writes : &in.reads, op.value);
  }
  return in;
}

/* ---- One instruction ---- */

/* A bundle is a clause, but for the one that starts with s_getpc, which reads nothing. */
static bool is_memory(const struct access *in) {
  if (in->opcode == BUNDLE)
    return in->reads.sgprs || has_vgprs(&in->reads);
  return has_trait(in->opcode, MAY_LOAD | MAY_STORE) && !has_trait(in->opcode, IS_SALU | IS_CALL);
}

static bool is_scalar_memory(const struct access *in) {
  return is_memory(in) && in->writes.sgprs;
}

static bool leaves_function(unsigned opcode) {
  return has_trait(opcode, IS_CALL | IS_RETURN) && opcode != S_ENDPGM;
}

static bool reads_mask(unsigned opcode) {
  unsigned short_form = opcode_info(opcode)->short_form;
  return has_trait(short_form == NO_OPCODE ? opcode : short_form, VCC_IS_SRC2) ||
         opcode == V_DIV_FMAS_F32_e64 || opcode == V_DIV_FMAS_F64_e64;
}

/* The wait for a load that an instruction reads is due anyway, so it is not counted. */
static unsigned wait_for_memory(const struct waits *waits, struct wait_state *state,
                                const struct access *in) {
  unsigned opcode = in->opcode;
  bool awaits_scalars = state->loading.sgprs & (in->reads.sgprs | in->writes.sgprs);
  bool is_due = take(&state->loading, &in->reads);
  bool must_wait = take(&state->loading, &in->writes) | take(&state->held, &in->writes);
  if (awaits_scalars) /* scalar loads return in any order, so a wait is for them all */
    state->loading.sgprs = 0;
  if (waits->holds_sgprs && has_trait(opcode, IS_VALU))
    state->held.sgprs = 0;
  if (has_trait(opcode, IS_CALL))
    state->loading = state->held = (struct dword_set){0};
  if (is_memory(in)) {
    add_all(&state->loading, &in->writes);
    if (waits->holds_sources || waits->holds_sgprs)
      state->held.sgprs |= in->reads.sgprs;
    if (waits->holds_sources || waits->fn->generation == GFX6 ||
        (opcode != BUNDLE && !has_trait(opcode, IS_FLAT | IS_BUFFER | IS_IMAGE | IS_LDS)))
      add_vgprs(&state->held, &in->reads);
  }
  return must_wait && !is_due;
}

/* The slots that must lie between a VALU write of an SGPR and this reader. */
static unsigned sgpr_distance(const struct function *fn, const struct access *in) {
  if (is_memory(in))
    return !is_scalar_memory(in) ? 5 : fn->generation == GFX6 ? 4 : 0;
  if (opcode_in(in->opcode,
                OPCODES(V_DIV_FMAS_F32_e64, V_DIV_FMAS_F64_e64, V_READLANE_B32, V_WRITELANE_B32)))
    return 4;
  return has_trait(in->opcode, IS_VALU) && has_feature(fn, FEATURE_gfx940_insts) ? 2 : 0;
}

static void let_slot_pass(struct wait_state *state) {
  memmove(state->just_written + 1, state->just_written, 4 * sizeof *state->just_written);
  state->just_written[0] = 0;
  if (state->cooling_time && --state->cooling_time == 0)
    state->cooling = (struct dword_set){0};
}

static unsigned no_ops(const struct function *fn, struct wait_state *state,
                       const struct access *in) {
  enum { STORE_TIME = 2, MFMA_TIME = 19 };
  unsigned count = 0;
  for (unsigned age = 0; age < 5 && !count; age++)
    if ((state->just_written[age] & in->reads.sgprs) && sgpr_distance(fn, in) > age)
      count = sgpr_distance(fn, in) - age;
  if (take(&state->cooling, &in->writes) && !count)
    count = 1;
  for (unsigned slot = 0; slot <= count; slot++)
    let_slot_pass(state);
  if (has_trait(in->opcode, IS_VALU))
    state->just_written[0] = in->writes.sgprs;
  if (has_trait(in->opcode, IS_MFMA)) {
    add_vgprs(&state->cooling, &in->reads);
    add_vgprs(&state->cooling, &in->writes);
    state->cooling_time = MFMA_TIME;
  } else if (has_trait(in->opcode, MAY_STORE) && !has_trait(in->opcode, IS_LDS)) {
    add_vgprs(&state->cooling, &in->reads);
    state->cooling_time = state->cooling_time > STORE_TIME ? state->cooling_time : STORE_TIME;
  }
  return count;
}

static unsigned wait_for_mask(struct wait_state *state, const struct access *in) {
  bool must_wait = state->read_as_mask & in->writes.sgprs;
  state->read_as_mask &= ~in->writes.sgprs;
  if (reads_mask(in->opcode))
    state->read_as_mask |= in->reads.sgprs;
  return must_wait && !is_memory(in);
}

/* One s_wait_alu can await three things: the SALU's writes, the VALU's of VCC, and its others. */
static unsigned wait_for_pairs(struct wait_state *state, const struct access *in) {
  if (is_memory(in)) {
    if (is_scalar_memory(in) || has_trait(in->opcode, IS_BUFFER | IS_IMAGE))
      state->salu_written = state->valu_written = 0;
    return 0;
  }
  bool is_valu = has_trait(in->opcode, IS_VALU), leaves = leaves_function(in->opcode);
  sgpr_set reads = leaves ? ~(sgpr_set)0 : in->reads.sgprs & state->pairs_read;
  sgpr_set awaited = is_valu || leaves ? reads & state->valu_written : 0;
  bool must_wait = awaited || (reads & state->salu_written);
  if (reads & state->salu_written)
    state->salu_written = 0;
  /* The hardware itself holds up the SALU for the VALU's writes. */
  sgpr_set settled = is_valu ? awaited : reads;
  state->valu_written &=
      (settled & VCC_BITS ? 0 : VCC_BITS) | (settled & ~VCC_BITS ? 0 : ~VCC_BITS);
  state->pairs_read |= is_valu ? whole_pairs(in->reads.sgprs) : leaves ? reads : 0;

  sgpr_set writes = in->writes.sgprs & state->pairs_read;
  if (writes & VCC_BITS) {
    state->salu_written &= ~VCC_BITS;
    state->valu_written &= ~VCC_BITS;
  }
  *(is_valu ? &state->valu_written : &state->salu_written) |= writes;
  return must_wait;
}

unsigned pass_instr(const struct waits *waits, struct wait_state *state, const struct access *in) {
  if (has_trait(in->opcode, IS_META))
    return 0;
  unsigned slots = wait_for_memory(waits, state, in);
  if (waits->fn->generation < GFX10)
    return slots + no_ops(waits->fn, state, in);
  if (waits->tracks_masks)
    return slots + wait_for_mask(state, in);
  return waits->tracks_pairs ? slots + wait_for_pairs(state, in) : slots;
}

struct dword_set slow_to_write(const struct wait_state *state) {
  struct dword_set slow = state->loading;
  add_all(&slow, &state->held);
  add_all(&slow, &state->cooling);
  slow.sgprs |= state->read_as_mask;
  return slow;
}

/* ---- The function ---- */

static struct block_waits *block_waits_of(const struct waits *waits, MIRBlockRef block) {
  return &waits->blocks[MIRGetBlockNumber(block)];
}

struct wait_state wait_state_at_start(const struct waits *waits, MIRBlockRef block) {
  return block_waits_of(waits, block)->start;
}

/* Adds `other` to what may be under way, and returns whether something lasting was new. */
static bool merge(struct wait_state *state, const struct wait_state *other) {
  struct dword_set loading = other->loading, held = other->held;
  take(&loading, &state->loading);
  take(&held, &state->held);
  add_all(&loading, &held);
  bool grows =
      has_vgprs(&loading) || loading.sgprs || (other->read_as_mask & ~state->read_as_mask) ||
      (other->pairs_read & ~state->pairs_read) || (other->salu_written & ~state->salu_written) ||
      (other->valu_written & ~state->valu_written);
  add_all(&state->loading, &other->loading);
  add_all(&state->held, &other->held);
  add_all(&state->cooling, &other->cooling);
  if (other->cooling_time > state->cooling_time)
    state->cooling_time = other->cooling_time;
  for (unsigned age = 0; age < 5; age++)
    state->just_written[age] |= other->just_written[age];
  state->read_as_mask |= other->read_as_mask;
  state->pairs_read |= other->pairs_read;
  state->salu_written |= other->salu_written;
  state->valu_written |= other->valu_written;
  return grows;
}

static bool calls_next(const struct waits *waits, MIRBlockRef block) {
  for (unsigned i = MIRGetNumSuccessors(block); i-- > 0;)
    if (block_waits_of(waits, MIRGetSuccessor(block, i))->calls_first)
      return true;
  return false;
}

static void *zeroed(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory)
    abort();
  return memory;
}

static struct access *read_function(struct waits *waits, MIRBlockRef *order,
                                    unsigned *block_count) {
  unsigned count = 0;
  for (MIRBlockRef block = MIRGetFirstBlock(waits->fn->ref); block;
       block = MIRGetNextBlock(block)) {
    order[(*block_count)++] = block;
    for (MIRInstrRef ref = MIRGetFirstInstr(block); ref; ref = MIRGetNextInstr(ref))
      count++;
  }
  struct access *accesses = zeroed(count, sizeof *accesses), *next = accesses;
  for (unsigned b = 0; b < *block_count; b++) {
    struct block_waits *block = block_waits_of(waits, order[b]);
    block->first = next - accesses;
    for (MIRInstrRef ref = MIRGetFirstInstr(order[b]); ref; ref = MIRGetNextInstr(ref), next++) {
      *next = access_of(ref);
      block->count++;
      block->calls_first |= !block->writes_vcc && leaves_function(next->opcode);
      block->writes_vcc |= (next->writes.sgprs & VCC_BITS) != 0;
      waits->written |= next->writes.sgprs;
      waits->calls |= leaves_function(next->opcode);
    }
  }
  return accesses;
}

/* Returns whether another sweep is needed. */
static bool sweep(struct waits *waits, const struct access *accesses, MIRBlockRef *order,
                  unsigned count, bool *is_current) {
  bool changed = false;
  for (unsigned b = 0; b < count; b++) {
    struct block_waits *block = block_waits_of(waits, order[b]);
    if (is_current[block - waits->blocks])
      continue;
    is_current[block - waits->blocks] = changed = true;
    block->end = block->start;
    for (unsigned i = block->first; i < block->first + block->count; i++)
      pass_instr(waits, &block->end, &accesses[i]);
    for (unsigned i = MIRGetNumSuccessors(order[b]); i-- > 0;) {
      struct block_waits *next = block_waits_of(waits, MIRGetSuccessor(order[b], i));
      is_current[next - waits->blocks] &= !merge(&next->start, &block->end);
    }
  }
  for (unsigned b = count; b-- > 0;) {
    struct block_waits *block = block_waits_of(waits, order[b]);
    if (!block->calls_first && !block->writes_vcc && calls_next(waits, order[b]))
      block->calls_first = changed = true;
  }
  return changed;
}

static bool is_entry_point(const struct function *fn) {
  unsigned convention = LLVMGetFunctionCallConv(MIRGetIRFunction(fn->ref));
  return convention == LLVMSPIRKERNELCallConv ||
         (convention >= LLVMAMDGPUVSCallConv && convention <= LLVMAMDGPUESCallConv);
}

void open_waits(const struct function *fn, struct waits *waits) {
  unsigned ids = MIRGetNumBlockIDs(fn->ref), count = 0;
  *waits = (struct waits){.fn = fn,
                          .tracks_pairs =
                              fn->generation == GFX12 && !has_feature(fn, FEATURE_gfx1250_insts),
                          .tracks_masks = fn->generation == GFX11 && !fn->wave32,
                          .holds_sources = has_feature(fn, FEATURE_wait_xcnt),
                          .holds_sgprs = has_feature(fn, FEATURE_vmem_to_scalar_write_hazard),
                          .blocks = zeroed(ids, sizeof *waits->blocks)};
  MIRBlockRef *order = zeroed(ids, sizeof(MIRBlockRef));
  bool *is_current = zeroed(ids, sizeof *is_current);
  struct access *accesses = read_function(waits, order, &count);
  if (count && waits->tracks_pairs && !is_entry_point(fn))
    block_waits_of(waits, order[0])->start.pairs_read = ~(sgpr_set)0;
  while (sweep(waits, accesses, order, count, is_current))
    continue;
  free(accesses);
  free(is_current);
  free(order);
}

void close_waits(struct waits *waits) {
  free(waits->blocks);
}

/* ---- The price of an edit ---- */

/* From far inside a block, only what lasts is known: at most what holds at its start or its end. */
static struct wait_state state_before(const struct waits *waits, MIRInstrRef at, sgpr_set *read) {
  const struct block_waits *block = block_waits_of(waits, MIRGetInstrBlock(at));
  MIRInstrRef ref = at;
  for (unsigned back = 0; back < LOOK_BACK && MIRGetPreviousInstr(ref); back++)
    ref = MIRGetPreviousInstr(ref);
  struct wait_state state = block->start;
  if (MIRGetPreviousInstr(ref))
    state = (struct wait_state){.pairs_read = block->end.pairs_read,
                                .read_as_mask = waits->tracks_masks ? ~(sgpr_set)0 : 0};
  *read = block->start.pairs_read;
  for (; ref != at; ref = MIRGetNextInstr(ref)) {
    struct access in = access_of(ref);
    pass_instr(waits, &state, &in);
    *read |= has_trait(in.opcode, IS_VALU) ? whole_pairs(in.reads.sgprs) : 0;
  }
  return state;
}

static bool waits_no_more(const struct wait_state *state, const struct wait_state *than) {
  struct wait_state both = *than;
  return !merge(&both, state) &&
         !memcmp(both.just_written, than->just_written, sizeof both.just_written);
}

int added_waits(const struct waits *waits, const struct access_change *changes, unsigned count) {
  const struct access_change *change = changes, *end = changes + count;
  sgpr_set read, newly_read = 0;
  struct wait_state old = state_before(waits, changes->at, &read);
  /* In a loop, a reader comes before the write too. */
  for (unsigned i = 0; i < count && waits->tracks_pairs; i++)
    if (has_trait(changes[i].access.opcode, IS_VALU))
      newly_read |= whole_pairs(changes[i].access.reads.sgprs);
  struct wait_state new = old;
  new.pairs_read |= newly_read;

  int added = 0;
  MIRInstrRef ref = changes->at;
  for (unsigned ahead = 0; ref && ahead < LOOK_AHEAD; ref = MIRGetNextInstr(ref)) {
    struct access in = access_of(ref);
    added -= (int)pass_instr(waits, &old, &in);
    read |= change < end && has_trait(in.opcode, IS_VALU) ? whole_pairs(in.reads.sgprs) : 0;
    bool stays = true;
    for (; change < end && change->at == ref; change++) {
      added += (int)pass_instr(waits, &new, &change->access);
      stays &= change->inserts;
    }
    added += stays ? (int)pass_instr(waits, &new, &in) : 0;
    if (change == end) {
      old.pairs_read |= newly_read;
      if (waits_no_more(&new, &old))
        break;
      ahead++;
    }
  }
  /* What the edit leaves behind may cost a wait anywhere further on. */
  sgpr_set exposed = (newly_read & ~read) | (new.read_as_mask & ~old.read_as_mask) |
                     (new.held.sgprs & ~old.held.sgprs);
  sgpr_set pending =
      (new.valu_written & ~old.valu_written) | (new.salu_written & ~old.salu_written);
  return added + ((exposed & waits->written) != 0) +
         ((pending & VCC_BITS) &&
          (ref ? waits->calls : calls_next(waits, MIRGetInstrBlock(changes->at))));
}
