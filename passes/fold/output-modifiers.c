/* Clamps and multiplications by 0.5, 2 or 4, done for free by the instruction that makes the value.
 * The hardware applies omod first and clamp second.
 *
 *   v_add_f32 v0, v1, v2
 *   v_mul_f32 v0, 4.0, v0    ->    v_add_f32 v0, v1, v2 mul:4 */
#include "passes/fold/output-modifiers.h"
#include "core/isa/multiply-add.h"
#include "core/rewrite/edit.h"
#include "passes/fold/rules.h"

#define RESULT_TYPE (MAKES_F16 | MAKES_BF16 | MAKES_F32 | MAKES_F64)
#define CLAMP_KIND (CLAMPS_FLOAT | CLAMPS_INTEGER | CLAMPS_LOW | CLAMPS_HIGH)

static bool agree_in(uint64_t traits, const struct instr *a, const struct instr *b) {
  return !((layout_of(a->opcode)->traits ^ layout_of(b->opcode)->traits) & traits);
}

/* Reads the instruction that makes `value` for `user` alone, at the type that `user` works in.
 * True16 code has a copy between the two. */
static bool read_producer(const struct function *fn, const struct instr *user, MIROperand value,
                          struct instr *producer) {
  MIRInstrRef def = def_of(fn, value);
  if (!def || value.subreg || !only_user_is(fn, value.reg, user->ref))
    return false;
  if (MIRGetOpcode(def) == COPY) {
    value = MIRGetOperand(def, 1);
    def = def_of(fn, value);
    if (!def || (value.subreg && value.subreg != LO16) || !only_use(fn, value.reg).instr)
      return false;
  }
  read_instr(fn, def, producer);
  /* Modifiers reach neither a second result nor the lanes in which DPP keeps the old value. */
  if ((is_present(producer->dst) && producer->dst.reg != value.reg) ||
      has_trait(producer->opcode, IS_DPP))
    return false;
  return is_virtual(user->dst) && agree_in(RESULT_TYPE, user, producer) && !may_raise(user->ref) &&
         !may_raise(def);
}

static bool returns_half(const struct function *fn) {
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(MIRGetIRFunction(fn->ref)));
  return LLVMGetTypeKind(type) == LLVMHalfTypeKind;
}

static bool reads_only_low_half(const struct function *fn, MIRUse use) {
  struct instr in;
  read_instr(fn, use.instr, &in);
  if (use.index >= layout_of(in.opcode)->slot_count)
    return false;
  const struct slot *slot = slot_at(in.opcode, use.index);
  if (in.opcode == COPY) {
    MIRInstrRef next = MIRGetNextInstr(in.ref);
    return next && has_trait(MIRGetOpcode(next), IS_RETURN) &&
           !has_trait(MIRGetOpcode(next), IS_CALL) && returns_half(fn);
  }
  if (opcode_in(in.opcode, OPCODES(GLOBAL_STORE_SHORT, GLOBAL_STORE_SHORT_SADDR, FLAT_STORE_SHORT)))
    return slot->name == NAME_vdata;
  if (in.opcode == V_AND_B32_e32 || in.opcode == V_AND_B32_e64)
    return same_operand(constant_in(fn, in.src[slot->role == ROLE_SRC0]), imm_operand(0xffff));
  if (slot->tied_to >= 0)
    return opcode_in(in.opcode, OPCODES(V_MAD_MIXHI_F16, V_FMA_MIXHI_F16));
  return reads_low_half(&in, slot);
}

/* Where a 16-bit operation clears the high half, a zero-extension of its result is no instruction:
 * any reader of the whole register may count on those zeros. */
static bool high_half_may_be_read(const struct function *fn, unsigned reg) {
  enum { LIMIT = 8 };
  MIRUse uses[LIMIT];
  unsigned count = MIRGetUses(fn->ref, reg, uses, LIMIT);
  for (unsigned i = 0; i < count; i++)
    if (!reads_only_low_half(fn, uses[i]))
      return true;
  return count == LIMIT;
}

/* Describes the producer, which now does the work of `user` too, and drops `user`. */
static bool absorb(struct edit *edit, struct instr *producer, struct instr *user,
                   MIROperand value) {
  struct function *fn = edit->fn;
  /* A modifier rules out the short form, and the long one may as well be untied. */
  if (has_opcode(fn, three_address_form(producer->opcode)))
    producer->opcode = three_address_form(producer->opcode);
  if (zeroes_high_half(fn, user->opcode) && !zeroes_high_half(fn, producer->opcode) &&
      high_half_may_be_read(fn, user->dst.reg))
    return false;
  MIROperand result = is_present(producer->dst) ? producer->dst : producer->sdst;
  replace(edit, producer);
  changes_value(edit, producer->ref, result);
  changes_value(edit, def_of(fn, value), value);
  erase(edit, user->ref);
  MIRUse use = only_use(fn, user->dst.reg);
  /* A copy that widens a true16 result again can take the whole one. */
  if (use.instr && MIRGetOpcode(use.instr) == COPY &&
      bits_of(fn, result) > bits_of(fn, user->dst) &&
      bits_of(fn, MIRGetOperand(use.instr, 0)) == bits_of(fn, result))
    set_operand(edit, use.instr, use.index, as_source(result));
  else if (class_of(fn, result) == class_of(fn, user->dst))
    replace_uses(edit, user->dst.reg, result.reg);
  else if (class_of(fn, value) == class_of(fn, user->dst))
    replace_uses(edit, user->dst.reg, value.reg);
  else
    insert_copy(edit, user->ref, user->dst, as_source(value));
  return true;
}

static bool clamps(struct function *fn, MIRInstrRef ref) {
  (void)fn;
  return MIRGetOperand(ref, index_of_role(MIRGetOpcode(ref), ROLE_CLAMP)).imm;
}

/* v_add_f32 v0, v1, v2;  v_max_f32 v0, v0, v0 clamp  ->  v_add_f32 v0, v1, v2 clamp */
static bool fold_clamp(struct edit *edit, struct instr *max) {
  unsigned plain = has_trait(max->opcode, IS_VOP3P) ? MOD_OP_SEL_HI : 0;
  struct instr producer;
  if (max->omod || max->mods[0] != plain || max->mods[1] != plain ||
      !same_register(max->src[0], max->src[1]) ||
      !read_producer(edit->fn, max, max->src[0], &producer) ||
      !agree_in(CLAMP_KIND, max, &producer))
    return false;
  producer.clamp = 1;
  return absorb(edit, &producer, max, max->src[0]);
}

unsigned omod_for_factor(MIROperand factor, enum value_type type) {
  static const struct {
    unsigned omod;
    uint64_t f16, f32, f64;
  } factors[] = {{OMOD_DIV2, 0x3800, 0x3f000000, 0x3fe0000000000000},
                 {OMOD_MUL2, 0x4000, 0x40000000, 0x4000000000000000},
                 {OMOD_MUL4, 0x4400, 0x40800000, 0x4010000000000000}};
  for (size_t i = 0; i < sizeof factors / sizeof *factors && is_imm(factor); i++)
    if ((uint64_t)factor.imm == (type == TYPE_F16   ? factors[i].f16
                                 : type == TYPE_F32 ? factors[i].f32
                                                    : factors[i].f64))
      return factors[i].omod;
  return OMOD_NONE;
}

/* The hardware ignores omod in IEEE mode and where denormal results are kept, and omod turns -0
 * into +0. */
static bool omod_works(struct function *fn, const struct instr *in) {
  const struct function_info *info = function_info(fn);
  bool keeps_denormals = has_trait(in->opcode, MAKES_F32) ? info->f32_denormal_results
                                                          : info->f64_f16_denormal_results;
  return !info->ieee_mode && !keeps_denormals && !is_strictfp(fn) &&
         (info->no_signed_zeros || (MIRGetInstrFlags(in->ref) & MIRNoSignedZeros));
}

/* function_info() is slow, and LLVM takes the mode from the IR: all but shaders are in IEEE mode
 * unless an attribute says otherwise. Hand-written MIR, whose IR is a stub, has its own mode. */
bool may_leave_ieee_mode(const struct function *fn) {
  static const char key[] = "amdgpu-ieee";
  LLVMValueRef ir = MIRGetIRFunction(fn->ref);
  LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(ir));
  unsigned convention = LLVMGetFunctionCallConv(ir);
  bool is_compute = convention == LLVMCCallConv || convention == LLVMFastCallConv ||
                    convention == LLVMAMDGPUKERNELCallConv;
  bool is_stub = !LLVMGetNextInstruction(first) && LLVMCountBasicBlocks(ir) == 1;
  return !is_compute || is_stub ||
         LLVMGetStringAttributeAtIndex(ir, LLVMAttributeFunctionIndex, key, sizeof key - 1);
}

/* SDWA moves the result to a part of the register after omod, and a multiply reads the moved bits.
 */
static bool writes_only_a_part(struct instr *in) {
  const MIROperand *part = named_operand(in, NAME_dst_sel);
  return part && part->imm != SDWA_DWORD;
}

static bool absorb_scale(struct edit *edit, struct instr *in, MIROperand value, unsigned omod) {
  struct instr producer;
  if (omod == OMOD_NONE || has_modifiers(in) || !read_producer(edit->fn, in, value, &producer) ||
      producer.omod || producer.clamp || has_trait(producer.opcode, IS_PACKED) ||
      index_of_role(producer.opcode, ROLE_OMOD) < 0 || writes_only_a_part(&producer) ||
      !omod_works(edit->fn, in))
    return false;
  producer.omod = omod;
  return absorb(edit, &producer, in, value);
}

/* v_add_f32 v0, v1, v2;  v_mul_f32 v0, 4.0, v0  ->  v_add_f32 v0, v1, v2 mul:4 */
static bool omod_from_multiply(struct edit *edit, struct instr *mul) {
  unsigned factor = is_imm(mul->src[1]);
  return absorb_scale(edit, mul, mul->src[!factor],
                      omod_for_factor(mul->src[factor], source_type(mul->opcode, factor)));
}

/* v_sub_f32 v0, v1, v2;  v_add_f32 v0, v0, v0  ->  v_sub_f32 v0, v1, v2 mul:2 */
static bool omod_from_doubling(struct edit *edit, struct instr *add) {
  return same_register(add->src[0], add->src[1]) && absorb_scale(edit, add, add->src[0], OMOD_MUL2);
}

struct rule output_modifier_rules[] = {
    {"fold-clamp", "Clamp a result in the instruction that makes it", PARITY,
     OPCODES(F16_FORMS(V_MAX), V_MAX_F32_e64, V_MAX_F64_e64, V_MAX_NUM_F64_e64, V_PK_MAX_F16,
             V_PK_MAX_NUM_BF16, V_MAX_BF16_PSEUDO_e64),
     .prefilter = clamps, .propose = fold_clamp},
    {"omod-from-multiply", "Multiply by 0.5, 2 or 4 with an output modifier", PARITY,
     OPCODES(SCALING_FORMS(V_MUL)), .wanted = may_leave_ieee_mode, .propose = omod_from_multiply},
    {"omod-from-doubling", "Add a value to itself with an output modifier", PARITY,
     OPCODES(SCALING_FORMS(V_ADD)), .wanted = may_leave_ieee_mode, .propose = omod_from_doubling},
    END_OF_RULES,
};
