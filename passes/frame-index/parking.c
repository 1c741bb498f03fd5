/* gcn-park-frame-index: keeps prologepilog from turning frame indices into addresses.
 *
 *   llc -load-pass-plugin=libgcnpasses.so -mtriple=amdgcn -run-pass=gcn-park-frame-index f.mir
 *
 * A placeholder takes the operand's place, and a trailing symbol says which operand that was and
 * which object it named:
 *
 *   $vgpr0 = V_OR_B32_e32 %stack.4, $vgpr1  ->  ... 0, $vgpr1, <mcsymbol .Lframe.1.local.2>
 *
 * The symbol does not hold the frame index, because printing and parsing MIR drops the dead
 * objects and reverses the fixed ones. It holds a fixed object's offset, and any other's rank among
 * the live objects of its kind. prologepilog adds objects only at the end. */
#include "passes/frame-index/parking.h"
#include "passes/passes.h"
#include "shim/frame.h"
#include "shim/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 48, BASE_POINTER = SGPR0 + 34 };

static const char prefix[] = ".Lframe.";
static const char *const kind_names[] = {
    [LOCAL_OBJECT] = ".local.", [SPILL_SLOT] = ".spill.", [FIXED_OBJECT] = ".fixed."};

static enum object_kind kind_of(MIRFrameObject object) {
  return object.spill_slot ? SPILL_SLOT : LOCAL_OBJECT;
}

/* ---- Before prologepilog ---- */

/* Spill pseudos count as ALU instructions too, but they load or store. Nothing can be inserted
 * between two terminators, or after one. */
static bool is_ours(unsigned opcode) {
  return has_trait(opcode, IS_SCRATCH) ||
         (has_trait(opcode, IS_SALU | IS_VALU) &&
          !has_trait(opcode, MAY_LOAD | MAY_STORE | IS_VARIADIC | IS_TERMINATOR | IS_CALL));
}

/* On a chip with AGPRs, prologepilog moves spills there and deletes their slots, which changes the
 * ranks of the others. Only hand-written MIR takes the address of a spill slot. */
static bool has_lasting_name(const struct function *fn, int object) {
  return object < 0 || !MIRGetFrameObject(fn->ref, object).spill_slot ||
         !has_feature(fn, FEATURE_mai_insts);
}

static bool can_park(const struct function *fn, MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref), count = 0;
  if (!is_ours(opcode))
    return false;
  for (unsigned i = 0; i < layout_of(opcode)->slot_count; i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (!is_frame_index(op))
      continue;
    int wanted = MIRGetOperandClass(fn->ref, opcode, i);
    if (!has_lasting_name(fn, op.imm) || (wanted != MIRNoClass && class_table[wanted].bits > 32))
      return false;
    count++;
  }
  return count > 0 && count <= MAX_PENDING;
}

/* Something that the verifier accepts, and that keeps no register from prologepilog. */
static MIROperand placeholder(const struct function *fn, unsigned opcode, unsigned index) {
  bool takes_constant =
      slot_at(opcode, index)->takes || MIRGetOperandClass(fn->ref, opcode, index) == MIRNoClass;
  return takes_constant ? imm_operand(0) : reg_operand(0);
}

static void park(struct edit *edit, const unsigned *ranks, MIRInstrRef ref, unsigned index) {
  int object_index = MIRGetOperand(ref, index).imm;
  MIRFrameObject object = MIRGetFrameObject(edit->fn->ref, object_index);
  bool fixed = object_index < 0;
  char name[MAX_NAME];
  snprintf(name, sizeof name, "%s%u%s%u", prefix, index,
           kind_names[fixed ? FIXED_OBJECT : kind_of(object)],
           fixed ? (unsigned)object.offset : ranks[object_index]);
  park_operand(edit, ref, index, placeholder(edit->fn, MIRGetOpcode(ref), index), name);
}

static unsigned *rank_objects(struct function *fn, unsigned count) {
  unsigned *ranks = NEW(fn, unsigned, count), next[FIXED_OBJECT] = {0};
  for (unsigned i = 0; i < count; i++) {
    MIRFrameObject object = MIRGetFrameObject(fn->ref, i);
    if (!object.dead)
      ranks[i] = next[kind_of(object)]++;
  }
  return ranks;
}

static struct rule park_rules[] = {
    {"park-frame-index", "Hide a frame index from prologepilog", .group = REQUIRED},
    END_OF_RULES,
};

static void park_frame_indices(struct function *fn) {
  MIRFrame frame = MIRGetFrame(fn->ref);
  if (shortcut(!frame.has_objects))
    return;
  unsigned *ranks = rank_objects(fn, frame.object_count);
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      if (!can_park(fn, ref))
        continue;
      struct edit *edit = begin_edit(fn, park_rules, ref);
      for (unsigned i = 0; i < layout_of(MIRGetOpcode(ref))->slot_count; i++)
        if (is_frame_index(MIRGetOperand(ref, i)))
          park(edit, ranks, ref, i);
      commit(edit);
    }
  }
}

const struct pass park_frame_index_pass = {
    .name = "gcn-park-frame-index",
    .title = "GCN park frame indices",
    .rules = (struct rule *const[]){park_rules, NULL},
    .run = park_frame_indices,
};

/* ---- After prologepilog ---- */

/* A kernel may have a frame pointer. With buffer scratch it is always 0. */
static struct address frame_base(struct function *fn) {
  unsigned base = MIRGetFrameRegister(fn->ref);
  if (!base || uses_flat_scratch(fn))
    return (struct address){.base = base};
  if (function_info(fn)->is_entry)
    return constant_address(0);
  return (struct address){.base = base, .shift = wave_shift(fn)};
}

struct frame read_frame(struct function *fn) {
  struct frame frame = {.locals = frame_base(fn)};
  /* A realigned frame lies at an unknown distance from the incoming arguments. */
  frame.arguments = frame.locals;
  if (MIRWantsRealignment(fn->ref))
    frame.arguments.base = BASE_POINTER;

  unsigned count = MIRGetFrame(fn->ref).object_count;
  frame.offsets[LOCAL_OBJECT] = NEW(fn, int32_t, count);
  frame.offsets[SPILL_SLOT] = NEW(fn, int32_t, count);
  for (unsigned i = 0; i < count; i++) {
    MIRFrameObject object = MIRGetFrameObject(fn->ref, i);
    if (!object.dead)
      frame.offsets[kind_of(object)][frame.counts[kind_of(object)]++] = object.offset;
  }
  return frame;
}

/* Stores what follows the prefix in symbol `n` of `ref`, if that is one of ours. */
static bool read_symbol(MIRInstrRef ref, unsigned n, char name[MAX_NAME]) {
  unsigned opcode = MIRGetOpcode(ref), index = layout_of(opcode)->slot_count + n;
  if (index >= MIRGetNumOperands(ref) || !is_ours(opcode))
    return false;
  MIROperand op = MIRGetOperand(ref, index);
  if (op.kind != MIRSymbol)
    return false;
  size_t length, skip = strlen(prefix);
  const char *text = MIRGetSymbolName(op, &length);
  char whole[sizeof prefix + MAX_NAME - 1];
  snprintf(whole, sizeof whole, "%.*s", (int)length, text);
  if (strncmp(whole, prefix, skip) != 0)
    return false;
  memcpy(name, whole + skip, strlen(whole + skip) + 1);
  return true;
}

bool is_parked(MIRInstrRef ref) {
  char name[MAX_NAME];
  return read_symbol(ref, 0, name);
}

static bool find_object(const struct frame *frame, const char *text, struct address *address) {
  for (enum object_kind kind = LOCAL_OBJECT; kind <= FIXED_OBJECT; kind++) {
    size_t length = strlen(kind_names[kind]);
    if (strncmp(text, kind_names[kind], length) != 0)
      continue;
    unsigned long number = strtoul(text + length, NULL, 10);
    if (kind != FIXED_OBJECT && number >= frame->counts[kind])
      return false;
    *address = kind == FIXED_OBJECT ? displaced(frame->arguments, number)
                                    : displaced(frame->locals, frame->offsets[kind][number]);
    return true;
  }
  return false;
}

static bool parse_symbol(const struct frame *frame, unsigned opcode, const char *name,
                         struct pending *pending) {
  char *rest;
  unsigned long index = strtoul(name, &rest, 10);
  pending->index = index;
  return index < layout_of(opcode)->slot_count && !slot_at(opcode, index)->is_def &&
         find_object(frame, rest, &pending->address);
}

unsigned read_parked(struct function *fn, const struct frame *frame, MIRInstrRef ref,
                     struct pending pending[MAX_PENDING]) {
  unsigned opcode = MIRGetOpcode(ref), count = 0;
  char name[MAX_NAME];
  for (unsigned n = 0; read_symbol(ref, n, name); n++) {
    if (count < MAX_PENDING && parse_symbol(frame, opcode, name, &pending[count]))
      count++;
    else
      MIREmitError(fn->ref, "a parked frame index names no operand or no stack object");
  }
  return count;
}
