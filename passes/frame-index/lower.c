/* gcn-lower-frame-index: builds the addresses that gcn-park-frame-index set aside.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn f.mir \
 *     -run-pass=gcn-park-frame-index,prologepilog,gcn-lower-frame-index
 *
 * Each parked instruction is lowered by exactly one of the rules below, in one edit. */
#include "core/analysis/lanes.h"
#include "passes/frame-index/borrow.h"
#include "passes/frame-index/build.h"
#include "passes/frame-index/operands.h"
#include "passes/frame-index/reuse.h"
#include "passes/passes.h"
#include "shim/frame.h"

enum { MOVE, ADD, SCRATCH_ACCESS, OPERAND };

static struct rule lower_rules[] = {
    [MOVE] = {"frame-move", "Build a stack address in the register that it is moved to",
              .group = REQUIRED},
    [ADD] = {"frame-add", "Merge a stack object's offset into an add", .group = REQUIRED},
    [SCRATCH_ACCESS] = {"frame-scratch-access", "Address a stack object in a flat-scratch access",
                        .group = REQUIRED},
    [OPERAND] = {"frame-operand", "Supply a stack address as an operand", .group = REQUIRED},
    END_OF_RULES,
};

/* ---- Moves ---- */

static unsigned move_opcode(const struct function *fn, MIROperand dst) {
  return is_vgpr(fn, dst) ? V_MOV_B32_e32 : S_MOV_B32;
}

/* has_extra_operands() would count the symbol that parks the user's one address. */
static bool has_extra_registers(const struct site *site, const struct instr *in) {
  MIROperand own[most_operands(in->opcode)];
  return MIRGetNumOperands(site->user) > list_operands(site->fn, in, 0, NULL, 0, own) + 1;
}

/* The user has nothing left to do but keep its implicit operands, if it has any. */
static void retire_user(struct site *site, struct instr *in) {
  if (has_extra_registers(site, in)) {
    become(in, move_opcode(site->fn, in->dst), as_source(in->dst), NO_OPERAND);
    replace_user(site, in);
  } else {
    erase(site->edit, site->user);
    keeps_value(site->edit, in->dst.reg);
  }
}

/* The last instruction of a sequence takes over the user's result and implicit operands. */
static void hand_over_to_last(struct site *site, const struct instr *in) {
  struct instr last;
  copy_instr(&last, &site->last);
  site->has_last = false;
  last.ref = site->user;
  if (same_register(last.dst, in->dst))
    last.dst = in->dst;
  replace_user(site, &last);
}

/* v_mov_b32 v0, %stack.1  ->  v_lshrrev_b32 v0, 6, s32
 *                             v_add_u32 v0, 0x80, v0 */
static void lower_move(struct site *site, struct instr *in, struct address address) {
  build_address(site, in->dst.reg, address);
  if (!site->has_last) {
    retire_user(site, in);
    return;
  }
  hand_over_to_last(site, in);
  remember(site->fn, site->holders, in->dst.reg, address);
}

/* ---- Adds ---- */

static bool is_add(unsigned opcode) {
  return opcode_in(opcode, OPCODES(S_ADD_I32, S_ADD_U32, V_ADD_U32_e32, V_ADD_U32_e64,
                                   V_ADD_CO_U32_e32, V_ADD_CO_U32_e64));
}

/* Whether the wrapped sum is all that anything sees of an add. */
static bool only_sum_matters(const struct site *site, const struct instr *add) {
  if (has_trait(add->opcode, WRITES_SCC))
    return !has_register(&site->live_after, SCC);
  if (add->clamp || !is_present(add->sdst))
    return !add->clamp;
  unsigned carry = add->sdst.reg;
  if (MIRIsReserved(site->fn->ref, carry))
    return carry == SGPR_NULL || carry == SGPR_NULL64;
  return !has_register(&site->live_after, carry);
}

/* Such a vector add needs no carry from gfx9 on, and has a short form if the carry is VCC. */
static void shed_carry(const struct site *site, struct instr *add) {
  if (has_trait(add->opcode, IS_SALU)) {
    add->scc_dead = true;
  } else if (site->fn->generation >= GFX9) {
    become(add, V_ADD_U32_e32, add->src[0], add->src[1]);
  } else if (is_present(add->sdst)) {
    add->opcode = V_ADD_CO_U32_e32;
    add->sdst = has_register(&site->live_after, VCC) ? add->sdst : reg_operand(VCC);
    add->sdst.dead = true;
  }
}

/* v_add_u32 v0, %stack.0, v1  ->  COPY v0, v1       where the object is at address 0 */
static void lower_add_of_zero(struct site *site, struct instr *add, MIROperand other) {
  if (same_register(add->dst, other) && !other.undef) {
    retire_user(site, add);
    return;
  }
  become(add, COPY, other, NO_OPERAND);
  replace_user(site, add);
}

/* v_add_u32 v0, %stack.1, v0  ->  v_add_u32 v0, s32, v0
 *                                 v_add_u32 v0, 0x80, v0
 *
 * The first add takes the bare base, or an address that a register holds already. */
static void lower_add_in_steps(struct site *site, struct instr *add, struct pending pending) {
  struct address address = pending.address;
  enum bank bank = banks_of(site->fn, add->dst);
  struct holder holder = nearest_holder(site, address, bank);
  bool from_holder = is_shorter_from(site, holder, address) && is_enabled(site->fn, reuse_rules);
  if (address.base)
    pending.address = from_holder ? holder.address : base_of(address);

  unsigned dst = add->dst.reg;
  int32_t rest = displaced(address, -(int64_t)pending.address.offset).offset;
  add->dst.dead &= !rest;
  enum role role = slot_at(add->opcode, pending.index)->role;
  shed_carry(site, add);
  pending.index = index_of_role(add->opcode, role);
  place_addresses(site, add, &pending, 1);
  build_add(site, dst, dst, rest);
}

/* Whether (base + offset) + addend carries and overflows just as base + (offset + addend) does. An
 * address itself does neither. */
static bool regroups_exactly(struct address address, int64_t addend) {
  return address.offset >= 0 && fits_unsigned((uint32_t)addend + (int64_t)address.offset, 32) &&
         fits_signed(addend + address.offset, 32);
}

/* gfx9 cannot add a literal to an SGPR in a vector add, and its long form takes no literal at all.
 * There a flat address is better built whole, beside an addend that is inline. */
static bool regrouping_pays(const struct function *fn, const struct instr *add,
                            struct address address, int64_t addend) {
  bool has_literal = has_trait(add->opcode, IS_SALU) || has_feature(fn, FEATURE_vop3_literal) ||
                     (!add->clamp && add->sdst.reg == fn->vcc);
  return has_literal || address.shift || !is_inline_value(fn, addend, TYPE_I32) ||
         is_inline_value(fn, address.offset + addend, TYPE_I32);
}

/* s_add_u32 s4, %stack.1, 12  ->  s_add_u32 s4, s32, 0x8c       where SCC is read */
static void lower_add_with_carry(struct site *site, struct instr *add, struct pending pending,
                                 unsigned other_index) {
  int64_t addend = sign_extend(operand_at(add, other_index).imm, 32);
  struct pending both[] = {{other_index, constant_address(addend)}, pending};
  if (!regrouping_pays(site->fn, add, pending.address, addend)) {
    place_addresses(site, add, &pending, 1);
    return;
  }
  if (regroups_exactly(pending.address, addend)) {
    both[0].address = displaced(both[0].address, pending.address.offset);
    both[1].address = base_of(pending.address);
  }
  place_addresses(site, add, both, 2);
}

static void lower_add(struct site *site, struct instr *add, struct pending pending) {
  enum role role = slot_at(add->opcode, pending.index)->role;
  unsigned other_index = index_of_role(add->opcode, role == ROLE_SRC0 ? ROLE_SRC1 : ROLE_SRC0);
  MIROperand other = operand_at(add, other_index);
  bool only_sum = only_sum_matters(site, add);

  if (is_imm(other) && only_sum)
    lower_move(site, add, displaced(pending.address, other.imm));
  else if (is_imm(other))
    lower_add_with_carry(site, add, pending, other_index);
  else if (!only_sum)
    place_addresses(site, add, &pending, 1);
  else if (is_reg(other) && !pending.address.base && !pending.address.offset)
    lower_add_of_zero(site, add, other);
  else
    lower_add_in_steps(site, add, pending);
}

/* ---- Flat-scratch accesses ---- */

/* scratch_load_b32 v0, off, s0  ->  ... s0 offset:16       where s0 is 16 short of the address */
static bool address_from_holder(struct site *site, struct instr *access, struct address address) {
  struct holder holder = nearest_holder(site, address, BANK_SGPR);
  MIROperand *offset = named_operand(access, NAME_offset);
  int64_t total = offset->imm + distance_from(holder, address);
  if (!holder.reg || !scratch_offset_fits(site->fn, total) || !reuse(site, holder))
    return false;
  offset->imm = total;
  set_named_operand(access, NAME_saddr, reg_operand(holder.reg));
  return true;
}

/* scratch_load_b32 v0, off, %stack.1  ->  scratch_load_b32 v0, off, s32 offset:128
 *                                         scratch_load_b32 v0, off, off offset:128   in a kernel */
static void lower_scratch_access(struct site *site, struct instr *access, struct pending pending) {
  if (fold_scratch_address(site->fn, access, &pending.address) ||
      address_from_holder(site, access, pending.address))
    replace_user(site, access);
  else
    place_addresses(site, access, &pending, 1);
}

/* ---- Choosing the rule ---- */

static unsigned rule_for(const struct instr *in, const struct pending *pending, unsigned count) {
  if (count != 1)
    return OPERAND;
  if (opcode_in(in->opcode, OPCODES(S_MOV_B32, V_MOV_B32_e32, V_MOV_B32_e64)))
    return MOVE;
  if (is_add(in->opcode) && slot_at(in->opcode, pending->index)->role <= ROLE_SRC1)
    return ADD;
  bool is_saddr = slot_at(in->opcode, pending->index)->name == NAME_saddr;
  return is_saddr && !pending->address.shift ? SCRATCH_ACCESS : OPERAND;
}

static void lower(struct site *site) {
  struct pending pending[MAX_PENDING];
  unsigned count = read_parked(site->fn, site->frame, site->user, pending);
  struct instr in;
  read_instr(site->fn, site->user, &in);
  unsigned rule = rule_for(&in, pending, count);
  site->edit = begin_edit(site->fn, &lower_rules[rule], site->user);
  if (rule == MOVE)
    lower_move(site, &in, pending->address);
  else if (rule == ADD)
    lower_add(site, &in, *pending);
  else if (rule == SCRATCH_ACCESS)
    lower_scratch_access(site, &in, *pending);
  else
    place_addresses(site, &in, pending, count);
  flush(site);
  commit(site->edit);
}

/* ---- Walking a block ---- */

/* Whether inactive lanes are switched on after `ref`. */
static bool is_strict_after(MIRInstrRef ref, bool was_strict) {
  unsigned opcode = MIRGetOpcode(ref);
  if (opcode == ENTER_STRICT_WWM || opcode == ENTER_STRICT_WQM)
    return true;
  return was_strict && opcode != EXIT_STRICT_WWM && opcode != EXIT_STRICT_WQM;
}

static void lower_block(struct function *fn, struct frame *frame, MIRBlockRef block) {
  struct holders holders = {0};
  bool is_strict = false;
  for (MIRInstrRef ref = MIRGetFirstInstr(block), next; ref; ref = next) {
    next = MIRGetNextInstr(ref);
    if (!is_parked(ref)) {
      is_strict = is_strict_after(ref, is_strict);
      forget_overwritten(&holders, ref);
      continue;
    }
    if (!frame->offsets[LOCAL_OBJECT])
      *frame = read_frame(fn);
    struct site site = {fn,
                        NULL,
                        frame,
                        &holders,
                        ref,
                        .live_after = live_after(fn, ref),
                        .whole_wave = is_strict || is_whole_wave_function(fn)};
    site.live = site.live_after;
    step_backward(&site.live, ref);
    lower(&site);
  }
}

static void lower_frame_indices(struct function *fn) {
  if (shortcut(!MIRGetFrame(fn->ref).has_objects))
    return;
  struct frame frame = {0};
  FOR_EACH_BLOCK(block, fn) {
    lower_block(fn, &frame, block);
  }
}

const struct pass lower_frame_index_pass = {
    .name = "gcn-lower-frame-index",
    .title = "GCN lower frame indices",
    .rules = (struct rule *const[]){lower_rules, build_rules, borrow_rules, reuse_rules, NULL},
    .run = lower_frame_indices,
};
