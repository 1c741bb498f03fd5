#include "core/analysis/pressure.h"
#include "core/analysis/cfg.h"
#include "core/analysis/effects.h"
#include "core/analysis/memory.h"

/* A stretch of the layout, whose instructions are numbered from 1. */
struct span {
  unsigned first, last;
};

/* Of a block, and of the loop that it heads. */
struct place {
  struct span block, loop;
};

static struct span *span_of(struct place *places, const struct loop *loop) {
  return &places[MIRGetBlockNumber(loop->header->ref)].loop;
}

static unsigned number_blocks(struct function *fn, struct place *places) {
  unsigned count = 0;
  FOR_EACH_BLOCK(block, fn) {
    unsigned first = count + 1;
    FOR_EACH_INSTR(ref, block) {
      count++;
    }
    places[MIRGetBlockNumber(block)].block = (struct span){first, count};
    for (const struct loop *loop = block_of(fn, block)->loop; loop; loop = loop->parent) {
      struct span *span = span_of(places, loop);
      *span = (struct span){span->first ? span->first : first, count};
    }
  }
  return count;
}

/* A register lives to the end of any loop that only reads it. */
static void note_read(struct span *life, const struct loop *loop, unsigned number,
                      struct place *places) {
  for (; loop && life->first && life->first < span_of(places, loop)->first; loop = loop->parent)
    number = span_of(places, loop)->last;
  life->last = number > life->last ? number : life->last;
}

static void note_block(struct function *fn, MIRBlockRef block, struct place *places,
                       struct span *lives) {
  const struct loop *loop = block_of(fn, block)->loop;
  unsigned number = places[MIRGetBlockNumber(block)].block.first;
  unsigned loop_start = loop ? span_of(places, loop)->first : 0;
  FOR_EACH_INSTR(ref, block) {
    bool is_phi = MIRGetOpcode(ref) == PHI;
    for (unsigned i = MIRGetNumOperands(ref); i-- > 0;) {
      unsigned reg = MIRGetRegister(ref, i);
      if (!(reg & MIR_VIRTUAL_REGISTER))
        continue;
      struct span *life = &lives[reg & ~MIR_VIRTUAL_REGISTER];
      if (MIRIsDef(ref, i)) {
        life->first = number;
      } else if (is_phi) {
        MIRBlockRef from = (MIRBlockRef)MIRGetOperand(ref, i + 1).ref;
        note_read(life, block_of(fn, from)->loop, places[MIRGetBlockNumber(from)].block.last,
                  places);
      } else {
        note_read(life, life->first < loop_start ? loop : NULL, number, places);
      }
    }
    number++;
  }
}

unsigned estimate_pressure(struct function *fn, enum bank bank) {
  struct place *places = NEW(fn, struct place, MIRGetNumBlockIDs(fn->ref));
  unsigned count = number_blocks(fn, places), registers = MIRGetNumVirtualRegisters(fn->ref);
  struct span *lives = NEW(fn, struct span, registers);
  FOR_EACH_BLOCK(block, fn) {
    note_block(fn, block, places, lives);
  }
  int *changes = NEW(fn, int, count + 1), live = 0, most = 0;
  for (unsigned index = 0; index < registers; index++) {
    struct span life = lives[index];
    if (!life.first || life.last < life.first)
      continue;
    int reg_class = MIRGetRegisterClass(fn->ref, index | MIR_VIRTUAL_REGISTER);
    if (reg_class == MIRNoClass || !(class_table[reg_class].banks & bank))
      continue;
    changes[life.first] += class_table[reg_class].bits;
    changes[life.last] -= class_table[reg_class].bits;
  }
  for (unsigned number = 0; number <= count; number++) {
    live += changes[number];
    most = live > most ? live : most;
  }
  return most / 32;
}

static bool makes_calls(const struct function *fn) {
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      if (has_trait(MIRGetOpcode(ref), IS_CALL))
        return true;
    }
  }
  return false;
}

static unsigned allocatable_vgprs(const struct function *fn) {
  enum { GRANULE = 4, ADDRESSABLE = 256 };
  unsigned count = ADDRESSABLE;
  while (count && MIRIsReserved(fn->ref, VGPR0 + count - GRANULE))
    count -= GRANULE;
  return count;
}

static unsigned available_vgprs(const struct function *fn, unsigned count) {
  const uint16_t *saved = MIRGetCalleeSavedRegisters(fn->ref);
  if (*saved && makes_calls(fn))
    return 0;
  for (; *saved; saved++)
    if (*saved >= VGPR0 && *saved < VGPR0 + count)
      count = *saved - VGPR0;
  return count;
}

const struct vgpr_pressure *vgpr_pressure_of(struct function *fn) {
  if (!fn->pressure) {
    unsigned allocatable = allocatable_vgprs(fn);
    fn->pressure = NEW(fn, struct vgpr_pressure, 1);
    *fn->pressure = (struct vgpr_pressure){estimate_pressure(fn, BANK_VGPR), allocatable,
                                           available_vgprs(fn, allocatable)};
  }
  return fn->pressure;
}
