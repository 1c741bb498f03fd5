#include "memory.h"

#include "trial.h"

#include <string.h>

enum { PIECE_SIZE = 64, WORK_OF_ACCESS = 2 };

/* Global memory */

static bool is_provided(uint64_t address) {
  return address >= KERNARG_ADDRESS && address < PORTABLE_ADDRESS;
}

static bool is_variable(const struct gcn_object *object, uint64_t address) {
  return address - object->variables_address < object->variables->len;
}

static uint64_t key_of(const struct gcn_object *object, uint64_t address) {
  return is_variable(object, address) ? portable_address(object, address) & ~UINT64_C(3) : address;
}

/* An index beyond a table may lead into the code. */
static bool is_builds_own(const struct build *build, uint64_t address) {
  uint64_t offset = address - CONSTANTS_ADDRESS;
  return offset < build->object->constants->len && !build->is_data[offset / 4];
}

static struct dword first_value(struct wave *wave, unsigned lane, uint64_t address) {
  struct trial *trial = trial_of(wave);
  struct value value = {0, UINT32_MAX};
  if (is_provided(address)) {
    if (!is_builds_own(trial->subject->build, address))
      load_from_regions(wave, address, 4, &value);
    return narrow(value);
  }
  uint32_t bits = input_dword(&trial->inputs, address);
  if (trial->conditions.trail && !trial->inputs.region_pin)
    note_read(trial->conditions.trail, item_of(wave, lane), address, bits);
  return (struct dword){bits, 0};
}

struct value load_seeded(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes) {
  struct trial *trial = trial_of(wave);
  struct value value = known(0);
  for (unsigned done = 0, count = 0; done < bytes; done += count) {
    unsigned skipped = (address + done) % 4;
    uint64_t start = address + done - skipped;
    const struct effect *effect =
        find_effect(&trial->effects, key_of(wave->machine->object, start));
    struct value dword = widen(effect ? effect->value : first_value(wave, lane, start));
    count = MIN(bytes - done, 4 - skipped);
    value = value_insert(value, value_shr(dword, 8 * skipped, false), 8 * done, 8 * count);
    trial->work += WORK_OF_ACCESS;
  }
  return value;
}

void store_seeded(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes,
                  struct value value) {
  struct trial *trial = trial_of(wave);
  const struct gcn_object *object = wave->machine->object;
  if (is_provided(address) && !is_variable(object, address))
    fault(wave, "lane %u writes to read-only memory", lane);
  for (unsigned done = 0, count = 0; done < bytes; done += count) {
    unsigned skipped = (address + done) % 4;
    uint64_t start = address + done - skipped, key = key_of(object, start);
    struct effect *effect = find_effect(&trial->effects, key);
    if (!effect) {
      struct dword before = is_provided(start)
                                ? first_value(wave, lane, start)
                                : (struct dword){input_dword(&trial->inputs, start), 0};
      effect = add_effect(&trial->effects, (struct effect){key, EFFECT_GLOBAL, .where = start,
                                                           .before = before, .value = before});
    }
    count = MIN(bytes - done, 4 - skipped);
    effect->value = narrow(value_insert(widen(effect->value), value_shr(value, 8 * done, false),
                                        8 * skipped, 8 * count));
    effect->instr_address = wave->machine->instr_address;
    effect->item = item_of(wave, lane);
    trial->work += (uint64_t)2 * WORK_OF_ACCESS;
  }
}

/* LDS and scratch */

/* Returns whether this is the first call for that piece. `owner` is 0 for LDS, or a wave from 1. */
static bool is_first_touch(const struct wave *wave, unsigned owner, uint64_t address) {
  GByteArray *filled = trial_of(wave)->filled;
  size_t index = address / PIECE_SIZE * (wave->machine->wave_count + 1) + owner, end = filled->len;
  if (index >= end) {
    g_byte_array_set_size(filled, 2 * index + 64);
    memset(filled->data + end, 0, filled->len - end);
  }
  bool is_first = !filled->data[index];
  filled->data[index] = true;
  return is_first;
}

static uint64_t private_input(const struct trial *trial, unsigned lane, uint64_t address) {
  return PRIVATE_INPUTS + (trial->inputs.is_uniform ? 0 : (uint64_t)lane * LANE_SPACING) + address;
}

bool prepare_private(struct wave *wave, uint64_t address) {
  struct trial *trial = trial_of(wave);
  uint64_t size = wave->scratch.size / wave->size;
  if (address >= size)
    return false;
  if (!is_first_touch(wave, 1 + wave - wave->machine->waves, address))
    return true;
  uint64_t start = address / PIECE_SIZE * PIECE_SIZE, end = MIN(start + PIECE_SIZE, size);
  trial->scratch_in_use += (end - start) * wave->size;
  memset(wave->scratch.bytes + start * wave->size, 0, (end - start) * wave->size);
  memset(wave->scratch.defined + start * wave->size, 0, (end - start) * wave->size);
  bool has_junk = trial->conditions.leftovers >= LEFTOVERS_JUNK;
  for (uint64_t at = start; at < end && (has_junk || at < trial->stack_pointer); at += 4) {
    for (unsigned lane = 0; lane < wave->size; lane++) {
      uint64_t input = private_input(trial, lane, at);
      if (at < trial->stack_pointer && trial->inputs.lanes >> lane & 1)
        write_private(wave, lane, at, (struct dword){input_dword(&trial->inputs, input), 0});
      else if (has_junk)
        write_private(wave, lane, at, narrow(leftover(trial, input)));
    }
  }
  return true;
}

static bool prepare_lds(struct wave *wave, uint64_t address) {
  struct trial *trial = trial_of(wave);
  const struct region *lds = &wave->machine->lds;
  if (address >= lds->size)
    return false;
  if (!is_first_touch(wave, 0, address))
    return true;
  /* What a caller left in LDS is an input like any other. */
  bool is_poison =
      trial->conditions.leftovers == LEFTOVERS_POISON && trial->subject->interface->kind == KERNEL;
  uint64_t start = address / PIECE_SIZE * PIECE_SIZE;
  for (uint64_t at = start; at < start + PIECE_SIZE; at += 4) {
    uint32_t bits = input_dword(&trial->inputs, LDS_INPUTS + at);
    memcpy(lds->bytes + at, &bits, 4);
  }
  memset(lds->defined + start, is_poison ? 0 : 0xff, PIECE_SIZE);
  return true;
}

static struct dword local_dword(const struct wave *wave, enum effect_kind kind, unsigned lane,
                                uint64_t address) {
  if (kind == EFFECT_PRIVATE)
    return read_private(wave, lane, address);
  uint32_t bits, defined;
  memcpy(&bits, wave->machine->lds.bytes + address, 4);
  memcpy(&defined, wave->machine->lds.defined + address, 4);
  return (struct dword){bits, ~defined};
}

static void note_local_store(struct wave *wave, enum effect_kind kind, unsigned lane,
                             uint64_t address) {
  struct effects *effects = &trial_of(wave)->effects;
  uint64_t key = effect_key(kind, address, kind == EFFECT_PRIVATE ? lane : 0);
  struct effect *effect = find_effect(effects, key);
  if (!effect)
    effect = add_effect(effects, (struct effect){key, kind, .where = address,
                                                 .before = local_dword(wave, kind, lane, address)});
  effect->instr_address = wave->machine->instr_address;
  effect->item = lane;
}

static void before_private(struct wave *wave, unsigned lane, uint64_t address, bool is_store) {
  const struct trial *trial = trial_of(wave);
  if (!prepare_private(wave, address) || address >= trial->stack_pointer)
    return;
  if (is_store)
    note_local_store(wave, EFFECT_PRIVATE, lane, address);
  else if (trial->conditions.trail)
    note_read(trial->conditions.trail, lane, private_input(trial, lane, address),
              read_private(wave, lane, address).bits);
}

/* Where a draw lists the input that a load reads. */
static uint64_t input_at(const struct trial *trial, unsigned lane, enum memory_kind memory,
                         uint64_t address) {
  if (memory == MEMORY_SCRATCH)
    return private_input(trial, lane, address);
  uint64_t offset = address - KERNARG_ADDRESS;
  return offset < MAX_ARGUMENTS_SIZE ? ARGUMENT_INPUTS + offset : address;
}

static bool is_followed(struct wave *wave, unsigned lane) {
  return trial_of(wave)->conditions.trail && wave == wave->machine->waves &&
         (is_scalar_access(&wave->machine->instr->access) ||
          !(active_lanes(wave) & low_mask(lane)));
}

void before_access(struct wave *wave, unsigned lane, enum memory_kind memory, uint64_t address,
                   unsigned bytes, bool is_store) {
  struct trial *trial = trial_of(wave);
  if (memory != MEMORY_LDS && !is_store && is_followed(wave, lane))
    note_origin(&trial->origins, wave->machine->instr, input_at(trial, lane, memory, address));
  if (memory != MEMORY_SCRATCH && is_store)
    trial->narrowest_store = MIN(trial->narrowest_store, bytes & -bytes);
  if (memory != MEMORY_SCRATCH && trial->conditions.log)
    log_access(trial->conditions.log, item_of(wave, lane), memory, address, bytes, is_store);
  for (uint64_t at = address & ~UINT64_C(3); memory != MEMORY_GLOBAL && at < address + bytes;
       at += 4) {
    trial->work += WORK_OF_ACCESS;
    if (memory == MEMORY_SCRATCH)
      before_private(wave, lane, at, is_store);
    else if (prepare_lds(wave, at) && is_store && trial->subject->interface->kind == CALLABLE)
      note_local_store(wave, EFFECT_LDS, lane, at);
  }
}

void collect_local_stores(struct wave *wave) {
  const struct effects *effects = &trial_of(wave)->effects;
  for (unsigned i = 0; i < effects->list->len; i++) {
    struct effect *effect = effect_at(effects, i);
    if (effect->kind == EFFECT_PRIVATE || effect->kind == EFFECT_LDS)
      effect->value = local_dword(wave, effect->kind, effect->item, effect->where);
  }
}
