/* The selector splits an add of more than 64 bits into a run of links, and picks the scalar or the
 * vector unit for each 64 bits on their own. Where the unit changes, one link leaves its carry in
 * SCC and the next looks for it in VCC, or the other way round. */
#include "passes/carry/carry.h"
#include "passes/carry/links.h"

static struct link link_at(MIRInstrRef ref) {
  return ref ? link_of(MIRGetOpcode(ref)) : (struct link){.form = NO_LINK};
}

static bool uses_flag(struct link link) {
  return link.form == SCC_LINK || link.form == VCC_LINK;
}

static MIROperand flag_of(const struct function *fn, struct link link) {
  return reg_operand(link.form == SCC_LINK ? SCC : fn->vcc);
}

/* The links of a chain are adjacent but for the moves that bring their terms into place. */
static MIRInstrRef neighbour(const struct function *fn, MIRInstrRef ref,
                             MIRInstrRef (*step)(MIRInstrRef)) {
  const uint16_t *moves = OPCODES(COPY, IMPLICIT_DEF, S_MOV_B32, V_MOV_B32_e32);
  do
    ref = step(ref);
  while (ref && opcode_in(MIRGetOpcode(ref), moves) && !reads_or_writes(ref, reg_operand(SCC)) &&
         !reads_or_writes(ref, reg_operand(fn->vcc)));
  return ref;
}

static bool can_follow(struct link first, struct link second) {
  return uses_flag(first) && uses_flag(second) && second.takes_carry &&
         first.subtracts == second.subtracts;
}

/* Whether `ref` leaves a result in `flag`, where a call or inline assembly would only clobber it.
 */
static bool produces(MIRInstrRef ref, MIROperand flag) {
  if (has_trait(MIRGetOpcode(ref), IS_CALL | IS_VARIADIC))
    return false;
  for (unsigned i = 0, count = MIRGetNumOperands(ref); i < count; i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (is_reg(op) && op.def && !op.dead && operands_overlap(op, flag))
      return true;
  }
  return false;
}

/* The last answer of awaits() for one flag, as it stood just behind `ref`. */
struct known_flag {
  MIRInstrRef ref;
  bool has_value;
};

static bool is_live_in(MIRBlockRef block, MIROperand flag) {
  for (unsigned i = 0; i < MIRGetNumLiveIns(block); i++)
    if (registers_overlap(MIRGetLiveIn(block, i), flag.reg))
      return true;
  return false;
}

/* Whether `flag` holds a value for `reader`: one that nothing else has consumed. A search that gets
 * past the start of the chain, `first`, is noted there, so that no later one goes further. */
static bool awaits(struct function *fn, MIRInstrRef first, MIRInstrRef reader, MIROperand flag) {
  fn->state = fn->state ? fn->state : NEW(fn, struct known_flag, 2);
  struct known_flag *known = (struct known_flag *)fn->state + (flag.reg == SCC);
  MIRInstrRef ref = MIRGetPreviousInstr(reader);
  bool is_past = false;
  for (; ref && ref != known->ref && !reads_or_writes(ref, flag); ref = MIRGetPreviousInstr(ref))
    is_past |= ref == first;
  bool has_value = !ref                ? is_live_in(MIRGetInstrBlock(reader), flag)
                   : ref == known->ref ? known->has_value
                                       : produces(ref, flag);
  if (is_past)
    *known = (struct known_flag){MIRGetPreviousInstr(first), has_value};
  return has_value;
}

/* The first link of the run, all on one unit, that ends at `ref`. */
static MIRInstrRef start_of_run(const struct function *fn, MIRInstrRef ref) {
  for (;;) {
    MIRInstrRef before = neighbour(fn, ref, MIRGetPreviousInstr);
    if (!can_follow(link_at(before), link_at(ref)) || link_at(before).form != link_at(ref).form)
      return ref;
    ref = before;
  }
}

/* The short form needs a VGPR for its second term, even when that repeats a scalar first term.
 * Given the long form, si-fix-sgpr-copies would turn that copy into a second SGPR, and count the
 * two as one read of the constant bus. */
static void share_repeated_term(const struct function *fn, struct instr *in) {
  MIRInstrRef copy = def_of(fn, in->src[1]);
  if (is_virtual(in->src[0]) && copy && MIRGetOpcode(copy) == COPY &&
      same_register(MIRGetOperand(copy, 1), in->src[0]))
    in->src[1] = in->src[0];
}

/* Replaces a link with one whose carries are lane masks, and returns its carry-out. */
static MIROperand name_carries(struct edit *edit, MIRInstrRef ref, MIROperand carry_in,
                               bool vector) {
  struct function *fn = edit->fn;
  struct instr in;
  read_instr(fn, ref, &in);
  in.sdst = new_register(fn, lane_mask_class(fn));
  in.src[2] = carry_in;
  if (vector) {
    share_repeated_term(fn, &in);
    insert_vector_link(edit, ref, in);
  } else {
    in.ref = NULL;
    in.opcode = link_opcode(link_of(in.opcode), PSEUDO_LINK);
    in.scc_dead = true;
    insert_before(edit, ref, &in);
  }
  return in.sdst;
}

static MIRInstrRef next_link(const struct function *fn, MIRInstrRef ref) {
  MIRInstrRef next = neighbour(fn, ref, MIRGetNextInstr);
  return can_follow(link_at(ref), link_at(next)) ? next : NULL;
}

/* The last link of this form in the chain that starts at `ref`. */
static MIRInstrRef last_link(const struct function *fn, MIRInstrRef ref, enum link_form form) {
  MIRInstrRef last = NULL;
  for (; ref; ref = next_link(fn, ref))
    if (link_at(ref).form == form)
      last = ref;
  return last;
}

/* Each lane has a carry of its own after a vector link, so all later links become vector ones. */
static void rebuild_chain(struct edit *edit, MIRInstrRef ref) {
  struct function *fn = edit->fn;
  MIROperand carry = NO_OPERAND;
  if (link_at(ref).takes_carry) {
    carry = new_register(fn, lane_mask_class(fn));
    insert_copy(edit, ref, carry, flag_of(fn, link_at(ref)));
  }
  /* Only these leave a flag that something beyond the chain can read. */
  MIRInstrRef last_scalar = last_link(fn, ref, SCC_LINK);
  MIRInstrRef last_vector = last_link(fn, ref, VCC_LINK);
  for (bool vector = false; ref;) {
    struct link link = link_at(ref);
    MIRInstrRef next = next_link(fn, ref);
    vector |= link.form == VCC_LINK;
    carry = name_carries(edit, ref, carry, vector);
    MIROperand flag = flag_of(fn, link);
    if ((ref == last_scalar || ref == last_vector) && produces(ref, flag) &&
        !is_dead_after(fn, ref, flag.reg))
      insert_copy(edit, ref, flag, carry);
    erase(edit, ref);
    ref = next;
  }
}

/* s_add_u32 s0, s0, s2                      s0, c0 = S_UADDO_PSEUDO s0, s2
 * s_addc_u32 s1, s1, s3                 ->  s1, c1 = S_ADD_CO_PSEUDO s1, s3, c0
 * v_addc_u32_e32 v0, vcc, v0, v1, vcc       v_addc_u32_e64 v0, c2, v0, v1, c1 */
static bool join_mixed_chain(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  MIRInstrRef before = neighbour(fn, in->ref, MIRGetPreviousInstr);
  struct link first = link_at(before), second = link_of(in->opcode);
  if (!can_follow(first, second) || first.form == second.form)
    return false;
  MIRInstrRef start = start_of_run(fn, before);
  if (awaits(fn, start, in->ref, flag_of(fn, second)))
    return false;
  rebuild_chain(edit, start);
  return true;
}

struct rule mixed_chain_rules[] = {
    {"join-mixed-chain", "Pass a carry between the scalar and the vector links of one chain",
     REQUIRED, OPCODES(S_ADDC_U32, S_SUBB_U32, V_ADDC_U32_e32, V_SUBB_U32_e32),
     .propose = join_mixed_chain},
    END_OF_RULES,
};
