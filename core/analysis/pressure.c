#include "core/analysis/pressure.h"
#include "core/analysis/cfg.h"
#include "core/analysis/effects.h"
#include "core/analysis/memory.h"

/* Instructions are numbered from 1, in layout order. */
struct life {
  const struct block *block; /* of the def */
  unsigned first, last;
};

struct ends {
  unsigned block, loop; /* the last number in a block, and in the loop that it heads */
};

static unsigned number_blocks(struct function *fn, struct ends *ends) {
  unsigned count = 0;
  FOR_EACH_BLOCK(block, fn) {
    FOR_EACH_INSTR(ref, block) {
      count++;
    }
    ends[MIRGetBlockNumber(block)].block = count;
    for (const struct loop *loop = block_of(fn, block)->loop; loop; loop = loop->parent)
      ends[MIRGetBlockNumber(loop->header->ref)].loop = count;
  }
  return count;
}

/* A register lives to the end of any loop that only reads it. */
static void note_read(struct life *life, const struct block *block, unsigned number,
                      const struct ends *ends) {
  for (const struct loop *loop = block->loop;
       loop && life->block && life->block != block && !loop_contains(loop, life->block);
       loop = loop->parent)
    number = ends[MIRGetBlockNumber(loop->header->ref)].loop;
  life->last = number > life->last ? number : life->last;
}

static void note_operands(struct function *fn, const struct block *block, MIRInstrRef ref,
                          unsigned number, const struct ends *ends, struct life *lives) {
  bool is_phi = MIRGetOpcode(ref) == PHI;
  for (unsigned i = 0, count = MIRGetNumOperands(ref); i < count; i++) {
    unsigned reg = MIRGetRegister(ref, i);
    if (!(reg & MIR_VIRTUAL_REGISTER))
      continue;
    struct life *life = &lives[reg & ~MIR_VIRTUAL_REGISTER];
    if (MIRIsDef(ref, i)) {
      *life = (struct life){block, number, number > life->last ? number : life->last};
    } else if (is_phi) {
      MIRBlockRef from = (MIRBlockRef)MIRGetOperand(ref, i + 1).ref;
      note_read(life, block_of(fn, from), ends[MIRGetBlockNumber(from)].block, ends);
    } else {
      note_read(life, block, number, ends);
    }
  }
}

unsigned estimate_pressure(struct function *fn, enum bank bank) {
  struct ends *ends = NEW(fn, struct ends, MIRGetNumBlockIDs(fn->ref));
  unsigned count = number_blocks(fn, ends), registers = MIRGetNumVirtualRegisters(fn->ref);
  struct life *lives = NEW(fn, struct life, registers);
  unsigned number = 0;
  FOR_EACH_BLOCK(block, fn) {
    const struct block *own = block_of(fn, block);
    FOR_EACH_INSTR(ref, block) {
      note_operands(fn, own, ref, ++number, ends, lives);
    }
  }
  int *changes = NEW(fn, int, count + 1), live = 0, most = 0;
  for (unsigned index = 0; index < registers; index++) {
    MIROperand reg = reg_operand(index | MIR_VIRTUAL_REGISTER);
    if (!lives[index].block || !(banks_of(fn, reg) & bank))
      continue;
    changes[lives[index].first] += (int)bits_of(fn, reg);
    changes[lives[index].last] -= (int)bits_of(fn, reg);
  }
  for (number = 0; number <= count; number++) {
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

unsigned allocatable_vgprs(const struct function *fn) {
  enum { GRANULE = 4, ADDRESSABLE = 256 };
  unsigned count = ADDRESSABLE;
  while (count && MIRIsReserved(fn->ref, VGPR0 + count - GRANULE))
    count -= GRANULE;
  return count;
}

unsigned available_vgprs(const struct function *fn) {
  unsigned count = allocatable_vgprs(fn);
  const uint16_t *saved = MIRGetCalleeSavedRegisters(fn->ref);
  if (*saved && makes_calls(fn))
    return 0;
  for (; *saved; saved++)
    if (*saved >= VGPR0 && *saved < VGPR0 + count)
      count = *saved - VGPR0;
  return count;
}
