#include "core/analysis/wait-model.h"

#include <string.h>

struct wait_model wait_model_of(const struct function *fn) {
  return (struct wait_model){.generation = fn->generation,
                             .tracks_pairs =
                                 fn->generation == GFX12 && !has_feature(fn, FEATURE_gfx1250_insts),
                             .tracks_masks = fn->generation == GFX11 && !fn->wave32,
                             .holds_sources = has_feature(fn, FEATURE_wait_xcnt),
                             .holds_sgprs = has_feature(fn, FEATURE_vmem_to_scalar_write_hazard),
                             .delays_valu_reads = has_feature(fn, FEATURE_gfx940_insts)};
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

static bool is_followed(unsigned reg) {
  return reg && reg != EXEC && reg != MODE && !(reg & MIR_VIRTUAL_REGISTER);
}

struct footprint footprint_of(const struct operands *instr) {
  struct footprint in = {.opcode = instr->opcode};
  const MIROperand *list = instr->list;
  for (unsigned i = 0; i < instr->count; i++) {
    unsigned reg = !list ? MIRGetRegister(instr->ref, i) : is_reg(list[i]) ? list[i].reg : 0;
    if (is_followed(reg))
      add_dwords((list ? list[i].def : MIRIsDef(instr->ref, i)) ? &in.writes : &in.reads, reg);
  }
  return in;
}

__attribute__((flatten)) struct footprint footprint_at(MIRInstrRef ref) {
  struct operands instr = operands_of(ref);
  return footprint_of(&instr);
}

/* ---- One instruction ---- */

/* A bundle is a clause, but for the one that starts with s_getpc, which reads nothing. */
static bool is_memory(const struct footprint *in) {
  if (in->opcode == BUNDLE)
    return in->reads.sgprs || has_vgprs(&in->reads);
  return has_trait(in->opcode, MAY_LOAD | MAY_STORE) && !has_trait(in->opcode, IS_SALU | IS_CALL);
}

static bool is_scalar_memory(const struct footprint *in) {
  return is_memory(in) && in->writes.sgprs;
}

bool leaves_function(unsigned opcode) {
  return has_trait(opcode, IS_CALL | IS_RETURN) && opcode != S_ENDPGM;
}

static bool reads_mask(unsigned opcode) {
  unsigned short_form = opcode_info(opcode)->short_form;
  return has_trait(short_form == NO_OPCODE ? opcode : short_form, VCC_IS_SRC2) ||
         opcode == V_DIV_FMAS_F32_e64 || opcode == V_DIV_FMAS_F64_e64;
}

/* The wait for a load that an instruction reads is due anyway, so it is not counted. */
static unsigned wait_for_memory(const struct wait_model *model, struct wait_state *state,
                                const struct footprint *in) {
  unsigned opcode = in->opcode;
  bool awaits_scalars = state->loading.sgprs & (in->reads.sgprs | in->writes.sgprs);
  bool is_due = take(&state->loading, &in->reads);
  bool must_wait = take(&state->loading, &in->writes) | take(&state->held, &in->writes);
  if (awaits_scalars) /* scalar loads return in any order, so a wait is for them all */
    state->loading.sgprs = 0;
  if (model->holds_sgprs && has_trait(opcode, IS_VALU))
    state->held.sgprs = 0;
  if (has_trait(opcode, IS_CALL))
    state->loading = state->held = (struct dword_set){0};
  if (is_memory(in)) {
    add_all(&state->loading, &in->writes);
    if (model->holds_sources || model->holds_sgprs)
      state->held.sgprs |= in->reads.sgprs;
    if (model->holds_sources || model->generation == GFX6 ||
        (opcode != BUNDLE && !has_trait(opcode, IS_FLAT | IS_BUFFER | IS_IMAGE | IS_LDS)))
      add_vgprs(&state->held, &in->reads);
  }
  return must_wait && !is_due;
}

/* The slots that must lie between a VALU write of an SGPR and this reader. */
static unsigned sgpr_distance(const struct wait_model *model, const struct footprint *in) {
  if (is_memory(in))
    return !is_scalar_memory(in) ? 5 : model->generation == GFX6 ? 4 : 0;
  if (opcode_in(in->opcode,
                OPCODES(V_DIV_FMAS_F32_e64, V_DIV_FMAS_F64_e64, V_READLANE_B32, V_WRITELANE_B32)))
    return 4;
  return has_trait(in->opcode, IS_VALU) && model->delays_valu_reads ? 2 : 0;
}

static void let_slot_pass(struct wait_state *state) {
  memmove(state->just_written + 1, state->just_written, 4 * sizeof *state->just_written);
  state->just_written[0] = 0;
  if (state->cooling_time == 1)
    state->cooling = (struct dword_set){0};
  state->cooling_time -= state->cooling_time > 0;
}

static unsigned no_ops(const struct wait_model *model, struct wait_state *state,
                       const struct footprint *in) {
  enum { STORE_TIME = 2, MFMA_TIME = 19 };
  unsigned count = 0;
  for (unsigned age = 0; age < 5 && !count; age++)
    if ((state->just_written[age] & in->reads.sgprs) && sgpr_distance(model, in) > age)
      count = sgpr_distance(model, in) - age;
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

static unsigned wait_for_mask(struct wait_state *state, const struct footprint *in) {
  bool must_wait = state->read_as_mask & in->writes.sgprs;
  state->read_as_mask &= ~in->writes.sgprs;
  if (reads_mask(in->opcode))
    state->read_as_mask |= in->reads.sgprs;
  return must_wait && !is_memory(in);
}

/* One s_wait_alu can await three things: the SALU's writes, the VALU's of VCC, and its others. */
static unsigned wait_for_pairs(struct wait_state *state, const struct footprint *in) {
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

bool may_change_state(const struct wait_model *model, const struct wait_state *state,
                      MIRInstrRef ref) {
  if (model->generation < GFX10 || model->tracks_masks || model->tracks_pairs ||
      has_trait(MIRGetOpcode(ref), IS_CALL) || accesses_memory(MIRGetOpcode(ref)) ||
      state->held.sgprs || has_vgprs(&state->held))
    return true;
  if (!state->loading.sgprs && !has_vgprs(&state->loading))
    return false;
  for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
    unsigned reg = MIRGetRegister(ref, i);
    if (is_followed(reg) && has_dword(&state->loading, reg))
      return true;
  }
  return false;
}

unsigned pass_instr(const struct wait_model *model, struct wait_state *state,
                    const struct footprint *in) {
  if (has_trait(in->opcode, IS_META))
    return 0;
  unsigned slots = wait_for_memory(model, state, in);
  if (model->generation < GFX10)
    return slots + no_ops(model, state, in);
  if (model->tracks_masks)
    return slots + wait_for_mask(state, in);
  return model->tracks_pairs ? slots + wait_for_pairs(state, in) : slots;
}

bool merge_states(struct wait_state *restrict state, const struct wait_state *restrict other) {
  sgpr_set new_sgprs =
      (other->loading.sgprs & ~state->loading.sgprs) | (other->held.sgprs & ~state->held.sgprs) |
      (other->read_as_mask & ~state->read_as_mask) | (other->pairs_read & ~state->pairs_read) |
      (other->salu_written & ~state->salu_written) | (other->valu_written & ~state->valu_written);
  uint64_t new_vgprs = 0;
  for (unsigned i = 0; i < 4; i++)
    new_vgprs |= (other->loading.vgprs[i] & ~state->loading.vgprs[i]) |
                 (other->held.vgprs[i] & ~state->held.vgprs[i]);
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
  return new_sgprs || new_vgprs;
}
