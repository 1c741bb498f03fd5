/* Keeping matrix accumulators in AGPRs, so that they do not travel through VGPRs and back.
 *
 *   %v:vgpr = PHI (COPY %a), ...
 *   V_MFMA ..., (COPY %v)           ->    %b:agpr = PHI %a, ...;  V_MFMA ..., %b */
#include "passes/fold/candidates.h"
#include "passes/fold/rules.h"

enum { MAX_PARTS = 64 }; /* the 16-bit halves of the widest tuple */

struct sequence {
  MIROperand parts[MAX_PARTS];
  unsigned subregs[MAX_PARTS];
  unsigned count;
};

static bool read_sequence(MIRInstrRef ref, struct sequence *sequence) {
  if (!ref || MIRGetOpcode(ref) != REG_SEQUENCE || MIRGetNumOperands(ref) > 1 + 2 * MAX_PARTS)
    return false;
  sequence->count = MIRGetNumOperands(ref) / 2;
  for (unsigned i = 0; i < sequence->count; i++) {
    sequence->parts[i] = as_source(MIRGetOperand(ref, 1 + 2 * i));
    sequence->subregs[i] = MIRGetOperand(ref, 2 + 2 * i).imm;
    if (!is_virtual(sequence->parts[i]))
      return false;
  }
  return true;
}

static bool has_agprs(const struct function *fn) {
  return has_feature(fn, FEATURE_mai_insts);
}

static bool memory_takes_agprs(const struct function *fn) {
  return has_feature(fn, FEATURE_gfx90a_insts);
}

static int agpr_class_for(const struct function *fn, MIROperand op) {
  return class_in_bank(fn, class_of(fn, op), BANK_AGPR);
}

/* The AGPRs that `op` was copied from, or NO_OPERAND. A copy of a part may follow that of a tuple.
 */
static MIROperand agpr_behind(const struct function *fn, MIROperand op) {
  for (unsigned copies = 0; copies < 2; copies++) {
    MIRInstrRef def = def_of(fn, op);
    MIROperand source = def && MIRGetOpcode(def) == COPY ? moved_value(def) : NO_OPERAND;
    if (!is_virtual(source))
      break;
    op = part_of(fn, as_source(source), subreg_table[op.subreg].offset, bits_of(fn, op));
    if (is_agpr(fn, op))
      return op;
  }
  return NO_OPERAND;
}

/* ---- Sequences ---- */

/* What an AGPR sequence should hold for part `i`. v_accvgpr_write takes an inline constant, and all
 * else goes through one copy however often it is repeated. */
static MIROperand part_for_agpr(struct edit *edit, MIRInstrRef at, int source_class,
                                const struct sequence *old, const struct sequence *new,
                                unsigned i) {
  struct function *fn = edit->fn;
  MIROperand part = old->parts[i], origin = origin_of(fn, part);
  if (is_inline(fn, origin, TYPE_I32) && bits_of(fn, part) == 32) {
    struct instr write = {
        .opcode = V_ACCVGPR_WRITE_B32_e64, .dst = new_register(fn, RC_AGPR_32), .src = {origin}};
    insert_before(edit, at, &write);
    return write.dst;
  }
  for (unsigned earlier = 0; earlier < i; earlier++)
    if (same_register(old->parts[earlier], part))
      return new->parts[earlier];
  int part_class = MIRGetSubRegisterClass(fn->ref, source_class, old->subregs[i]);
  if (part_class == MIRNoClass ||
      narrowed_class(fn, part, part_class) == MIRGetRegisterClass(fn->ref, part.reg))
    return part;
  MIROperand copy = new_register(fn, part_class);
  insert_copy(edit, at, copy, part);
  return copy;
}

/* %v = REG_SEQUENCE %zero, %x;  %a:areg = COPY %v  ->  %a = REG_SEQUENCE (V_ACCVGPR_WRITE 0), %x */
static bool sequence_into_agprs(struct edit *edit, struct instr *copy) {
  struct function *fn = edit->fn;
  struct sequence old, new;
  if (!is_virtual(copy->dst) || !is_agpr(fn, copy->dst) || copy->src[0].subreg ||
      !read_sequence(def_of(fn, copy->src[0]), &old))
    return false;
  bool gains = false;
  for (unsigned i = 0; i < old.count; i++) {
    MIROperand origin = origin_of(fn, old.parts[i]);
    if (is_imm(origin) && !is_inline(fn, origin, TYPE_I32))
      origin = old.parts[i];
    gains |= !old.parts[i].subreg && !is_agpr(fn, origin);
  }
  if (!gains)
    return false;

  take_from(edit, def_of(fn, copy->src[0]));
  for (unsigned i = 0; i < old.count; i++)
    new.parts[i] = part_for_agpr(edit, copy->ref, class_of(fn, copy->src[0]), &old, &new, i);
  insert_reg_sequence(edit, copy->ref, copy->dst, new.parts, old.subregs, old.count);
  erase(edit, copy->ref);
  /* This finishes the chain of copies that has just folded. LLVM erases other dead sequences. */
  if (*took_candidate(fn, copy->dst) && only_user_is(fn, copy->src[0].reg, copy->ref))
    erase(edit, def_of(fn, copy->src[0]));
  return true;
}

/* The only use of `reg` that is not a plain copy to another VGPR. */
static MIRUse final_use(const struct function *fn, unsigned reg) {
  MIRUse use = only_use(fn, reg);
  for (unsigned depth = 0; depth < 8 && use.instr && MIRGetOpcode(use.instr) == COPY; depth++) {
    MIROperand copy = MIRGetOperand(use.instr, 0);
    if (MIRGetOperand(use.instr, 1).subreg || !is_virtual(copy) || !is_vgpr(fn, copy))
      break;
    use = only_use(fn, copy.reg);
  }
  return use;
}

static bool takes_either_bank(const struct function *fn, MIRUse use) {
  int wanted = MIRGetOperandClass(fn->ref, MIRGetOpcode(use.instr), use.index);
  unsigned banks = wanted == MIRNoClass ? 0 : class_table[wanted].banks;
  return !MIRGetOperand(use.instr, use.index).subreg && banks == (BANK_VGPR | BANK_AGPR);
}

/* %v = REG_SEQUENCE (COPY %a0), (COPY %a1);  STORE %v  ->  %a = REG_SEQUENCE %a0, %a1;  STORE %a */
static bool sequence_from_agprs(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct sequence sequence;
  if (!is_vgpr(fn, in->dst) || !read_sequence(in->ref, &sequence))
    return false;
  for (MIROperand *part = sequence.parts; part < sequence.parts + sequence.count; part++) {
    MIROperand origin = origin_of(fn, *part);
    *part = is_agpr(fn, origin) ? origin : agpr_behind(fn, origin);
    if (!is_present(*part))
      return false;
  }
  MIRUse use = final_use(fn, in->dst.reg);
  if (!use.instr || !takes_either_bank(fn, use))
    return false;

  MIROperand tuple = new_register(fn, agpr_class_for(fn, in->dst));
  insert_reg_sequence(edit, in->ref, tuple, sequence.parts, sequence.subregs, sequence.count);
  set_operand(edit, use.instr, use.index, tuple);
  erase_unused_moves(edit, MIRGetOperand(use.instr, use.index));
  erase(edit, in->ref);
  return true;
}

/* ---- Loads ---- */

/* Collects `reg` and the VGPRs that it flows through, if AGPRs are all that it is needed in. A path
 * may also end unread, as in the sequence that sequence_into_agprs() leaves behind. */
static unsigned collect_path_to_agprs(const struct function *fn, unsigned reg, unsigned *path) {
  unsigned length = 1;
  bool reaches_agprs = false;
  path[0] = reg;
  for (unsigned i = 0; i < length; i++) {
    MIRUse uses[MAX_PARTS];
    unsigned count = MIRGetUses(fn->ref, path[i], uses, MAX_PARTS);
    if (count == MAX_PARTS)
      return 0;
    for (const MIRUse *use = uses; use < uses + count; use++) {
      if (!opcode_in(MIRGetOpcode(use->instr), OPCODES(COPY, REG_SEQUENCE)))
        return 0;
      MIROperand dst = MIRGetOperand(use->instr, 0);
      if (!is_virtual(dst) || is_sgpr(fn, dst) || length == MAX_PARTS ||
          agpr_class_for(fn, dst) == MIRNoClass)
        return 0;
      if (is_agpr(fn, dst))
        reaches_agprs = true;
      else if (path[length - 1] != dst.reg)
        path[length++] = dst.reg;
    }
  }
  return reaches_agprs ? length : 0;
}

/* %v:vreg = GLOBAL_LOAD;  %a:areg = COPY %v  ->  %v:areg = GLOBAL_LOAD;  %a = COPY %v */
static bool load_into_agprs(struct edit *edit, struct instr *load) {
  struct function *fn = edit->fn;
  if (!is_virtual(load->dst) || !is_vgpr(fn, load->dst))
    return false;
  unsigned path[MAX_PARTS], length = collect_path_to_agprs(fn, load->dst.reg, path);
  if (!length)
    return false;
  int agprs = agpr_class_for(fn, load->dst);
  load->dst =
      reg_operand(agprs == RC_AGPR_32 ? AGPR0 : MIRGetSuperRegister(fn->ref, AGPR0, SUB0, agprs));
  if (!encodes(fn, load))
    return false;
  for (unsigned i = 0; i < length; i++)
    set_class(edit, path[i], agpr_class_for(fn, reg_operand(path[i])));
  return true;
}

/* ---- Phis ---- */

static MIROperand insert_move_after(struct edit *edit, MIRInstrRef at, unsigned opcode,
                                    int reg_class, MIROperand source) {
  struct instr move = {
      .opcode = opcode, .dst = new_register(edit->fn, reg_class), .src = {as_source(source)}};
  insert_after(edit, at, &move);
  return move.dst;
}

/* An incoming value of a phi, as AGPRs. */
static MIROperand incoming_as_agprs(struct edit *edit, MIROperand value, int agprs) {
  struct function *fn = edit->fn;
  MIROperand behind = agpr_behind(fn, value);
  if (is_present(behind))
    return behind;
  /* gfx908 needs a VGPR between an SGPR and an AGPR. A real write keeps the shared one in use,
   * where a copy would fold back to the SGPR and need a new one each time. */
  MIRInstrRef def = def_of(fn, value);
  bool shares_vgpr = agprs == RC_AGPR_32 && !has_feature(fn, FEATURE_gfx90a_insts) &&
                     MIRGetOpcode(def) == COPY && is_sgpr(fn, moved_value(def)) &&
                     !only_use(fn, value.reg).instr;
  return insert_move_after(edit, def, shares_vgpr ? V_ACCVGPR_WRITE_B32_e64 : COPY, agprs, value);
}

/* %v = PHI (COPY %a), %x  ->  %b:areg = PHI %a, (COPY %x);  %v = COPY %b */
static bool phi_in_agprs(struct edit *edit, struct instr *phi) {
  struct function *fn = edit->fn;
  if (!is_vgpr(fn, phi->dst))
    return false;
  unsigned count = MIRGetNumOperands(phi->ref);
  int agprs = MIRNoClass;
  for (unsigned i = 1; i < count; i += 2) {
    MIROperand value = MIRGetOperand(phi->ref, i), behind = agpr_behind(fn, value);
    if (!def_of(fn, value))
      return false;
    if (is_present(behind))
      agprs = class_of(fn, behind);
  }
  if (agprs == MIRNoClass)
    return false;

  for (unsigned i = 1; i < count; i += 2)
    if (MIRGetRegister(phi->ref, i) != phi->dst.reg)
      set_operand(edit, phi->ref, i, incoming_as_agprs(edit, MIRGetOperand(phi->ref, i), agprs));
  MIROperand merged = new_register(fn, agprs);
  for (unsigned i = 0; i < count; i++)
    if (MIRGetRegister(phi->ref, i) == phi->dst.reg)
      set_operand(edit, phi->ref, i, merged);
  insert_after(edit, phi->ref, &(struct instr){.opcode = COPY, .dst = phi->dst, .src = {merged}});
  return true;
}

/* Keeps, of the uses of `part`'s register, those that read `part` in the AGPR phis of `block`. */
static unsigned keep_phi_uses(const struct function *fn, MIRUse *uses, unsigned count,
                              MIROperand part, MIRBlockRef block) {
  unsigned kept = 0;
  for (const MIRUse *use = uses; use < uses + count; use++)
    if (MIRGetOpcode(use->instr) == PHI && MIRGetInstrBlock(use->instr) == block &&
        is_agpr(fn, MIRGetOperand(use->instr, 0)) &&
        same_register(MIRGetOperand(use->instr, use->index), part))
      uses[kept++] = *use;
  return kept;
}

/* PHI %a.sub0, ...;  PHI %a.sub0, ...  ->  %t = COPY (V_ACCVGPR_READ %a.sub0);  PHI %t;  PHI %t
 * gfx908 has no move between AGPRs, so each phi would read the value into a VGPR of its own. */
static bool share_agpr_read(struct edit *edit, struct instr *phi) {
  struct function *fn = edit->fn;
  for (unsigned i = 1; i < MIRGetNumOperands(phi->ref) && is_agpr(fn, phi->dst); i += 2) {
    MIROperand part = MIRGetOperand(phi->ref, i);
    MIRInstrRef at = def_of(fn, part);
    if (!at || !part.subreg || !is_agpr(fn, part) || bits_of(fn, part) != 32)
      continue;
    MIRUse uses[4 * MAX_PARTS];
    unsigned count = MIRGetUses(fn->ref, part.reg, uses, 4 * MAX_PARTS);
    count = keep_phi_uses(fn, uses, count, part, MIRGetInstrBlock(phi->ref));
    if (count < 2)
      continue;
    MIROperand read = insert_move_after(edit, at, V_ACCVGPR_READ_B32_e64, RC_VGPR_32, part);
    MIROperand shared = insert_move_after(edit, at, COPY, RC_AGPR_32, read);
    for (const MIRUse *use = uses; use < uses + count; use++)
      set_operand(edit, use->instr, use->index, shared);
    return true;
  }
  return false;
}

static bool lacks_agpr_moves(const struct function *fn) {
  return shortcut(has_agprs(fn)) && !has_feature(fn, FEATURE_gfx90a_insts);
}

/* What these save are copies that the allocator would have to keep. */
struct rule agpr_rules[] = {
    {"sequence-into-agprs", "Build a tuple in AGPRs, not in other registers and then copied",
     PARITY, OPCODES(COPY), .wanted = has_agprs, .propose = sequence_into_agprs, .prepares = true},
    {"sequence-from-agprs", "Give a user a tuple of AGPRs, not of their VGPR copies", PARITY,
     OPCODES(REG_SEQUENCE), .wanted = memory_takes_agprs, .propose = sequence_from_agprs,
     .prepares = true},
    {"load-into-agprs", "Load straight into AGPRs what is only copied to them", PARITY,
     .traits = MAY_LOAD, .wanted = memory_takes_agprs, .propose = load_into_agprs,
     .prepares = true},
    {"phi-in-agprs", "Merge accumulators in AGPRs, not as VGPR copies", PARITY, OPCODES(PHI),
     .wanted = has_agprs, .propose = phi_in_agprs, .prepares = true},
    END_OF_RULES,
};

struct rule merged_phi_rules[] = {
    {"share-agpr-read", "Read once an AGPR that several phis take, on gfx908", PARITY,
     .on_request = true, .wanted = lacks_agpr_moves, .propose = share_agpr_read, .prepares = true},
    END_OF_RULES,
};
