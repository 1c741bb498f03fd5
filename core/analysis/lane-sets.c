#include "core/analysis/lane-sets.h"
#include "core/analysis/forward.h"
#include "core/analysis/liveness.h"
#include "core/analysis/memory.h"

enum {
  MAX_SAVED = 16,
  MAX_NESTING = 64,
  MAX_RETRACES = 8, /* rules that keep changing EXEC get no answers after these */
  MAX_GUESSES = 4,
  SPACING = 32 /* the most instructions between two notes, in a block that writes EXEC */
};

struct masks {
  unsigned exec, count;
  struct mask_def *saved[MAX_SAVED];
  uint8_t keys[MAX_SAVED]; /* the first unit of each, modulo 64, which is quicker to search */
};

/* What is assumed of EXEC on the way back to a loop's header, against what enters the loop. */
enum guess { SAME_LANES, FEWER_LANES, ANY_LANES };

struct block_masks {
  struct masks at_start, at_end;
  struct mask_def *defs;
  bool writes_exec;
  enum guess guess;
  unsigned entering; /* for a header whose loop writes EXEC: the lanes that the guess speaks of */
};

struct lane_sets {
  unsigned *outer;                /* for each pair of sets */
  unsigned pair_count, first_set; /* lower sets are from earlier traces */
  unsigned trace_count;
  bool is_current, knows_lost_masks;
  struct block_masks **blocks; /* by LLVM's number; NULL for one that no trace reaches */
  /* By one instruction. Only EXEC and the SGPRs are cleared between two. */
  struct reg_set read, written;
};

/* ---- Sets of lanes ---- */

unsigned outer_lanes(const struct function *fn, unsigned lanes) {
  return lanes ? fn->lane_sets->outer[lanes / 2 - 1] : UNKNOWN_LANES;
}

static unsigned some_of(struct function *fn, unsigned outer) {
  struct lane_sets *sets = fn->lane_sets;
  sets->outer = with_room(fn, sets->outer, sets->pair_count, sizeof *sets->outer);
  sets->outer[sets->pair_count++] = outer;
  return 2 * sets->pair_count;
}

/* The smallest known set around both. An outer set has a lower number than its halves. */
static unsigned around(const struct function *fn, unsigned a, unsigned b) {
  for (unsigned depth = 0; a != b && depth < MAX_NESTING; depth++) {
    if (a > b)
      a = outer_lanes(fn, a);
    else
      b = outer_lanes(fn, b);
  }
  return a == b ? a : UNKNOWN_LANES;
}

bool lanes_within(const struct function *fn, unsigned inner, unsigned outer) {
  return outer != UNKNOWN_LANES && inner >= outer && around(fn, inner, outer) == outer;
}

static bool is_half_of(const struct function *fn, unsigned half, unsigned outer) {
  return outer != UNKNOWN_LANES && outer_lanes(fn, half) == outer;
}

static unsigned evaluate(struct function *fn, enum mask_operation operation, unsigned a,
                         unsigned b) {
  switch (operation) {
  case MASK_MOVE:
    return a;
  case MASK_AND:
  case MASK_AND_SAVEEXEC:
    return a || b ? some_of(fn, a > b ? a : b) : UNKNOWN_LANES;
  case MASK_NOT_AND_SAVEEXEC:
    return some_of(fn, b);
  case MASK_OR:
  case MASK_OR_SAVEEXEC: {
    unsigned outer = around(fn, a, b);
    return !outer || outer == a || outer == b || a == (b ^ 1) ? outer : some_of(fn, outer);
  }
  case MASK_XOR:
    return is_half_of(fn, a, b) ? a ^ 1 : is_half_of(fn, b, a) ? b ^ 1 : UNKNOWN_LANES;
  default:
    return !a || a == (b ^ 1) ? a : is_half_of(fn, b, a) ? b ^ 1 : some_of(fn, a);
  }
}

/* ---- The saved masks ---- */

static struct mask_def *def_in(const struct masks *masks, unsigned reg) {
  for (unsigned i = reg ? masks->count : 0; i-- > 0;)
    if (masks->keys[i] == register_table[reg].first_unit % 64 && masks->saved[i]->dst == reg)
      return masks->saved[i];
  return NULL;
}

static unsigned lanes_in(const struct function *fn, const struct masks *masks, unsigned reg) {
  if (reg == fn->exec)
    return masks->exec;
  const struct mask_def *def = def_in(masks, reg);
  return def ? def->dst_lanes : UNKNOWN_LANES;
}

static void put_mask(struct masks *masks, unsigned index, struct mask_def *def) {
  masks->saved[index] = def;
  masks->keys[index] = register_table[def->dst].first_unit % 64;
}

static void drop_mask(struct masks *masks, unsigned index) {
  put_mask(masks, index, masks->saved[--masks->count]);
}

/* A bit for each key whose mask may have a unit in the set. */
static uint64_t keys_in(const struct reg_set *set) {
  uint64_t keys = 0;
  for (unsigned word = named_units[SGPR0].word; word <= named_units[SGPR105].word + 1u; word++)
    keys |= set->words[word];
  keys |= keys >> 1 | keys << 63;
  return keys | keys >> 2 | keys << 62;
}

/* What remains of a mask that is overwritten in part may still be read. */
static void forget_masks(struct masks *masks, const struct reg_set *written) {
  uint64_t keys = keys_in(written);
  for (unsigned i = keys ? masks->count : 0; i-- > 0;) {
    if (!(keys >> masks->keys[i] & 1) || !has_named(written, masks->saved[i]->dst))
      continue;
    struct reg_units units = units_of_register(masks->saved[i]->dst);
    masks->saved[i]->must_be_exact |= units_in(written, units) != all_units(units);
    drop_mask(masks, i);
  }
}

/* With no room left, a mask takes the place of one that is dead. */
static void remember(struct function *fn, struct masks *masks, struct mask_def *def) {
  if (masks->count < MAX_SAVED) {
    put_mask(masks, masks->count++, def);
    return;
  }
  struct reg_set live = live_after(fn, def->ref);
  for (struct mask_def **saved = masks->saved; saved < masks->saved + MAX_SAVED; saved++) {
    if (!has_register(&live, (*saved)->dst) && !MIRIsReserved(fn->ref, (*saved)->dst)) {
      put_mask(masks, saved - masks->saved, def);
      return;
    }
  }
  def->must_be_exact = true;
}

/* ---- One instruction ---- */

unsigned mask_opcode(const struct function *fn, enum mask_operation operation) {
  static const uint16_t opcodes[MASK_OTHER][2] = {
      [MASK_MOVE] = {S_MOV_B64, S_MOV_B32},
      [MASK_AND] = {S_AND_B64, S_AND_B32},
      [MASK_OR] = {S_OR_B64, S_OR_B32},
      [MASK_XOR] = {S_XOR_B64, S_XOR_B32},
      [MASK_AND_NOT] = {S_ANDN2_B64, S_ANDN2_B32},
      [MASK_AND_SAVEEXEC] = {S_AND_SAVEEXEC_B64, S_AND_SAVEEXEC_B32},
      [MASK_NOT_AND_SAVEEXEC] = {S_ANDN1_SAVEEXEC_B64, S_ANDN1_SAVEEXEC_B32},
      [MASK_OR_SAVEEXEC] = {S_OR_SAVEEXEC_B64, S_OR_SAVEEXEC_B32},
      [MASK_AND_NOT_SAVEEXEC] = {S_ANDN2_SAVEEXEC_B64, S_ANDN2_SAVEEXEC_B32}};
  return opcodes[operation][fn->wave32];
}

static bool saves_exec(enum mask_operation operation) {
  return operation >= MASK_AND_SAVEEXEC && operation < MASK_OTHER;
}

/* EXEC or a numbered SGPR, or else 0. */
static unsigned mask_register(const struct function *fn, MIRInstrRef ref, unsigned index) {
  unsigned reg = MIRGetRegister(ref, index);
  unsigned number =
      ((unsigned)register_table[reg].first_unit - register_table[SGPR0].first_unit) / 2;
  return reg == fn->exec || (reg && number < SGPR_COUNT && !MIRIsUndef(ref, index)) ? reg : 0;
}

static struct mask_def read_mask_def(const struct function *fn, const struct masks *masks,
                                     MIRInstrRef ref) {
  struct mask_def def = {.ref = ref, .active = masks->exec};
  def.operation = has_trait(MIRGetOpcode(ref), IS_SALU) ? MASK_MOVE : MASK_OTHER;
  while (def.operation < MASK_OTHER && mask_opcode(fn, def.operation) != MIRGetOpcode(ref))
    def.operation++;
  if (MIRGetOpcode(ref) == COPY && is_sgpr(fn, MIRGetOperand(ref, 0)) &&
      bits_of(fn, MIRGetOperand(ref, 0)) == (fn->wave32 ? 32 : 64))
    def.operation = MASK_MOVE;
  if (def.operation == MASK_OTHER)
    return def;
  def.dst = mask_register(fn, ref, 0);
  def.src[0] = mask_register(fn, ref, 1);
  if (def.operation != MASK_MOVE)
    def.src[1] = saves_exec(def.operation) ? fn->exec : mask_register(fn, ref, 2);
  for (unsigned n = 0; n < 2; n++)
    def.src_lanes[n] = lanes_in(fn, masks, def.src[n]);
  def.origin = def_in(masks, def.src[0]);
  return def;
}

/* Whether the operation acts the same if the active lanes are added to the mask in `reg`. */
static bool ignores_active_lanes(const struct function *fn, const struct mask_def *def,
                                 unsigned reg) {
  if (def->operation == MASK_OR && def->src[0] == fn->exec)
    return def->src[1] == reg;
  return def->src[0] == reg && def->src[1] == fn->exec &&
         (def->operation == MASK_OR || def->operation == MASK_AND_NOT ||
          def->operation == MASK_OR_SAVEEXEC || def->operation == MASK_AND_NOT_SAVEEXEC);
}

/* v_cmpx clears the bits of inactive lanes, and a callee may kill lanes but wakes none. */
static bool only_narrows_exec(unsigned opcode) {
  for (const uint16_t *reg = layout_of(opcode)->implicit_defs; *reg; reg++)
    if (*reg == EXEC)
      return has_trait(opcode, IS_VALU);
  return has_trait(opcode, IS_CALL);
}

/* A lane that is killed does not return. */
static bool returns_all_lanes(MIRInstrRef ref) {
  MIROperand callee = MIRGetOpcode(ref) == SI_CALL ? MIRGetOperand(ref, 2) : NO_OPERAND;
  LLVMValueRef function =
      callee.kind == MIRGlobalAddress ? LLVMIsAFunction((LLVMValueRef)callee.ref) : NULL;
  static const char name[] = "willreturn";
  return function &&
         LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                     LLVMGetEnumAttributeKindForName(name, sizeof name - 1));
}

static void clear_mask_registers(struct reg_set *set) {
  remove_named(set, EXEC);
  for (unsigned word = named_units[SGPR0].word; word <= named_units[SGPR105].word + 1u; word++)
    set->words[word] = 0;
}

/* Returns what `ref` defines, if that is known. */
__attribute__((noinline)) static struct mask_def *step_over(struct function *fn,
                                                            struct masks *masks, MIRInstrRef ref) {
  struct mask_def def = read_mask_def(fn, masks, ref);
  struct reg_set *read = &fn->lane_sets->read, *written = &fn->lane_sets->written;
  clear_mask_registers(read);
  clear_mask_registers(written);
  add_effects(ref, read, written);
  uint64_t keys = keys_in(read);
  for (unsigned i = keys ? masks->count : 0; i-- > 0;)
    if ((keys >> masks->keys[i] & 1) && has_named(read, masks->saved[i]->dst))
      masks->saved[i]->must_be_exact |= masks->exec != (masks->saved[i]->dst_lanes ^ 1) ||
                                        !ignores_active_lanes(fn, &def, masks->saved[i]->dst);
  unsigned exec = returns_all_lanes(ref) ? masks->exec : UNKNOWN_LANES;
  if (def.operation != MASK_OTHER) {
    unsigned result = evaluate(fn, def.operation, def.src_lanes[0], def.src_lanes[1]);
    def.dst_lanes = saves_exec(def.operation) ? masks->exec : result;
    def.changes_nothing = def.dst_lanes == lanes_in(fn, masks, def.dst);
    exec = saves_exec(def.operation) != (def.dst == fn->exec) ? result : UNKNOWN_LANES;
  }
  forget_masks(masks, written);
  if (has_named(written, fn->exec))
    masks->exec = exec ? exec : some_of(fn, only_narrows_exec(MIRGetOpcode(ref)) ? masks->exec : 0);
  if (!def.dst_lanes || !def.dst)
    return NULL;
  struct mask_def *kept = raw_memory(fn, sizeof *kept);
  *kept = def;
  if (def.dst != fn->exec)
    remember(fn, masks, kept);
  return kept;
}

/* ---- Blocks ---- */

static struct block_masks *masks_of(const struct function *fn, MIRBlockRef block) {
  return fn->lane_sets->blocks[MIRGetBlockNumber(block)];
}

static void merge(struct function *fn, struct masks *masks, const struct masks *other) {
  if (masks->exec != other->exec)
    masks->exec = some_of(fn, around(fn, masks->exec, other->exec));
  for (unsigned i = masks->count; i-- > 0;)
    if (!(i < other->count && other->saved[i] == masks->saved[i]) &&
        def_in(other, masks->saved[i]->dst) != masks->saved[i])
      drop_mask(masks, i);
}

static struct masks masks_at_start(struct function *fn, const struct block *block) {
  struct masks masks = {UNKNOWN_LANES};
  for (unsigned i = 0; i < MIRGetNumPredecessors(block->ref); i++) {
    const struct block *from = visited_predecessor(fn, block, i);
    if (from && masks.exec)
      merge(fn, &masks, &masks_of(fn, from->ref)->at_end);
    else if (from)
      masks = masks_of(fn, from->ref)->at_end;
  }
  masks_of(fn, block->ref)->entering = UNKNOWN_LANES;
  struct reg_set written;
  bool has_loop = written_round_loop(fn, block, &written);
  if (has_loop)
    forget_masks(&masks, &written);
  if (masks.exec && !(has_loop && has_register(&written, fn->exec)))
    return masks;
  enum guess *guess = &masks_of(fn, block->ref)->guess;
  if (!has_loop || block->loop->header != block || block->loop->is_irreducible)
    *guess = ANY_LANES;
  else if (*guess == SAME_LANES && block->loop->exits_divergently)
    *guess = FEWER_LANES;
  unsigned entering = *guess == ANY_LANES ? UNKNOWN_LANES : masks.exec;
  masks_of(fn, block->ref)->entering = entering;
  masks.exec = entering && *guess == SAME_LANES ? entering : some_of(fn, entering);
  return masks;
}

/* Returns whether the backward edges bear out the guess. If not, the next one is weaker. */
static bool check_guess(struct function *fn, const struct block *header) {
  enum guess *guess = &masks_of(fn, header->ref)->guess, old = *guess;
  unsigned entering = masks_of(fn, header->ref)->entering;
  for (unsigned i = entering ? MIRGetNumPredecessors(header->ref) : 0; i-- > 0;) {
    if (visited_predecessor(fn, header, i))
      continue;
    const struct block_masks *from = masks_of(fn, MIRGetPredecessor(header->ref, i));
    unsigned lanes = from ? from->at_end.exec : UNKNOWN_LANES;
    enum guess needed = lanes == entering                   ? SAME_LANES
                        : lanes_within(fn, lanes, entering) ? FEWER_LANES
                                                            : ANY_LANES;
    *guess = needed > *guess ? needed : *guess;
  }
  return *guess == old;
}

__attribute__((flatten)) static void trace_block(struct function *fn, MIRBlockRef block,
                                                 struct masks masks) {
  struct block_masks *summary = masks_of(fn, block);
  struct mask_def **tail = &summary->defs;
  struct reg_set watched = {{0}};
  add_named(&watched, fn->exec);
  for (unsigned i = 0; i < masks.count; i++)
    add_named(&watched, masks.saved[i]->dst);
  summary->at_start = masks;
  summary->writes_exec = false;
  *tail = NULL;
  unsigned distance = 0;
  FOR_EACH_INSTR(ref, block) {
    unsigned before = masks.exec;
    bool may_matter = masks.count || has_trait(MIRGetOpcode(ref), IS_SALU | IS_MOVE)
                          ? may_touch(ref, &watched, true)
                          : may_write_exec(ref);
    *tail = may_matter ? step_over(fn, &masks, ref) : NULL;
    /* A write that changes nothing gets a note too, since a rule may erase the one before it. */
    bool sets_exec = masks.exec != before || (*tail && (*tail)->dst == fn->exec);
    if (*tail) {
      add_named(&watched, (*tail)->dst);
      tail = &(*tail)->next;
    }
    summary->writes_exec |= masks.exec != before;
    if (sets_exec || ++distance % SPACING == 0)
      note_of_instr(fn, ref)->lanes = masks.exec;
  }
  summary->at_end = masks;
}

/* A mask that is live where the trace loses it has readers that were not seen. Only a half can
 * stand for its outer set, and so only the operations that make a second half need the answer. */
static void note_lost_masks(struct function *fn, MIRBlockRef from, MIRBlockRef to) {
  const struct masks *masks = &masks_of(fn, from)->at_end;
  for (unsigned i = 0; i < masks->count; i++) {
    struct mask_def *def = masks->saved[i];
    if (def->must_be_exact || def_in(&masks_of(fn, to)->at_start, def->dst) == def)
      continue;
    def->must_be_exact = (def->operation != MASK_XOR && def->operation != MASK_AND_NOT_SAVEEXEC) ||
                         live_units(fn, to, MIRGetFirstInstr(to), units_of_register(def->dst));
  }
}

/* Returns whether all guesses hold. */
static bool trace_blocks(struct function *fn, unsigned count, unsigned round) {
  struct block *const *order = cfg_of(fn)->order;
  fn->lane_sets->first_set = 2 * (fn->lane_sets->pair_count + 1);
  for (unsigned i = 0; i < count; i++) {
    if (round == 1 || round == MAX_GUESSES)
      masks_of(fn, order[i]->ref)->guess = round == 1 ? SAME_LANES : ANY_LANES;
    trace_block(fn, order[i]->ref, masks_at_start(fn, order[i]));
  }
  bool holds = true;
  for (unsigned i = 0; i < count; i++)
    holds &= check_guess(fn, order[i]);
  return holds;
}

static void trace_lanes(struct function *fn) {
  const struct cfg *cfg = cfg_of(fn);
  unsigned count = survey_of(fn)->hides_effects ? 0 : cfg->count;
  for (unsigned i = 0; i < count && !masks_of(fn, cfg->order[i]->ref); i++)
    fn->lane_sets->blocks[MIRGetBlockNumber(cfg->order[i]->ref)] =
        raw_memory(fn, sizeof(struct block_masks));
  for (unsigned round = 1; !trace_blocks(fn, count, round);)
    round++;
  fn->lane_sets->knows_lost_masks = false;
}

/* ---- Questions ---- */

static const struct block_masks *traced(struct function *fn, MIRBlockRef block) {
  static const struct block_masks unknown;
  if (!fn->lane_sets) {
    fn->lane_sets = NEW(fn, struct lane_sets, 1);
    fn->lane_sets->blocks = NEW(fn, struct block_masks *, MIRGetNumBlockIDs(fn->ref));
  }
  if (!fn->lane_sets->is_current && fn->lane_sets->trace_count++ <= MAX_RETRACES) {
    trace_lanes(fn);
    fn->lane_sets->is_current = true;
  }
  return fn->lane_sets->is_current && masks_of(fn, block) ? masks_of(fn, block) : &unknown;
}

unsigned lanes_at_start(struct function *fn, MIRBlockRef block) {
  return traced(fn, block)->at_start.exec;
}

unsigned lanes_at_end(struct function *fn, MIRBlockRef block) {
  return traced(fn, block)->at_end.exec;
}

struct mask_def *first_mask_def(struct function *fn, MIRBlockRef block) {
  return traced(fn, block)->defs;
}

bool may_hold_outer_lanes(struct function *fn, const struct mask_def *def) {
  const struct cfg *cfg = cfg_of(fn);
  for (unsigned i = fn->lane_sets->knows_lost_masks ? cfg->count : 0; i < cfg->count; i++)
    for (unsigned s = MIRGetNumSuccessors(cfg->order[i]->ref); s-- > 0;)
      note_lost_masks(fn, cfg->order[i]->ref, MIRGetSuccessor(cfg->order[i]->ref, s));
  fn->lane_sets->knows_lost_masks = true;
  return !def->must_be_exact;
}

void forget_lane_sets(struct function *fn) {
  if (fn->lane_sets)
    fn->lane_sets->is_current = false;
}

void restart_lane_sets(struct function *fn) {
  forget_lane_sets(fn);
  if (fn->lane_sets)
    fn->lane_sets->trace_count = 0;
}

unsigned active_lanes(struct function *fn, MIRInstrRef ref) {
  const struct block_masks *summary = traced(fn, MIRGetInstrBlock(ref));
  while (summary->writes_exec && (ref = MIRGetPreviousInstr(ref))) {
    const struct note *note = find_note(fn, ref);
    if (note && note->lanes >= fn->lane_sets->first_set)
      return note->lanes;
  }
  return summary->at_start.exec;
}
