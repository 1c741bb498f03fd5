#include "calls.h"

#include "memory.h"
#include "syntax.h"
#include "trial.h"

#include <string.h>

enum { FRAME_POINTER_SGPR = 33, BASE_POINTER_SGPR = 34, FIRST_SAVED_AGPR = 32 };

/* Carriers */

static uint32_t stack_address(struct wave *wave, const struct carrier *carrier) {
  const struct subject *subject = trial_of(wave)->subject;
  uint32_t pointer = require_defined(wave, read_scalar(wave, STACK_POINTER_SGPR, 1), "a call");
  if (!uses_flat_scratch(subject->build, subject->interface))
    pointer /= wave->size;
  uint32_t address = (pointer + carrier->index) & ~3U;
  if (!prepare_private(wave, address))
    fault(wave, "an argument lies beyond the end of the stack");
  return address;
}

static struct value read_carrier(struct wave *wave, const struct carrier *carrier, unsigned lane) {
  struct value value = carrier->place == IN_SGPR ? read_scalar(wave, carrier->index, 1)
                       : carrier->place == IN_VGPR
                           ? read_lane_of(wave, carrier->index, lane)
                           : widen(read_private(wave, lane, stack_address(wave, carrier)));
  return value_and(value, known(carrier->mask));
}

void write_carrier(struct wave *wave, const struct carrier *carrier, unsigned lane,
                   struct value value) {
  if (carrier->place == IN_SGPR)
    write_scalar(wave, carrier->index, 1, value);
  else if (carrier->place == IN_VGPR)
    write_lane_of(wave, carrier->index, lane, value);
  else
    write_private(wave, lane, stack_address(wave, carrier), narrow(value));
}

/* Callee-saved registers */

/* From the 40th on, eight saved registers alternate with eight that are not. */
static bool is_saved_sgpr(const struct interface *interface, unsigned reg) {
  if (reg >= STACK_POINTER_SGPR && reg <= BASE_POINTER_SGPR)
    return true;
  if (interface->uses_gfx_convention)
    return (reg >= 4 && reg < RETURN_ADDRESS_SGPR) || reg >= 64;
  return reg >= 32 && (reg / 8 % 2 == 0 || reg >= 96);
}

static bool is_saved_vector(const struct target *target, unsigned reg) {
  if (reg < VGPR_COUNT)
    return reg >= 40 && reg / 8 % 2 == 1;
  return target->family >= FAMILY_GFX90A && target->family <= FAMILY_GFX950 &&
         reg >= VGPR_COUNT + FIRST_SAVED_AGPR;
}

/* Inactive lanes are preserved in every VGPR. */
static uint64_t preserved_lanes(const struct wave *wave, unsigned reg) {
  const struct trial *trial = trial_of(wave);
  if (trial->subject->interface->saves_registers &&
      is_saved_vector(wave->machine->object->target, reg))
    return low_mask(wave->size);
  return reg < VGPR_COUNT ? low_mask(wave->size) & ~trial->inputs.lanes : 0;
}

static bool is_preserved_sgpr(const struct interface *interface, unsigned reg) {
  return reg != STACK_POINTER_SGPR && is_saved_sgpr(interface, reg) &&
         (interface->saves_registers || reg == FRAME_POINTER_SGPR);
}

static struct value mark_of(unsigned reg, unsigned lane) {
  return known(0xca000000 | reg << 8 | lane);
}

void mark_preserved_registers(struct wave *wave) {
  const struct interface *interface = trial_of(wave)->subject->interface;
  for (unsigned reg = 0; reg < SGPR_COUNT; reg++)
    if (is_preserved_sgpr(interface, reg))
      write_scalar(wave, reg, 1, mark_of(reg, MAX_LANES));
  for (unsigned reg = 0; reg < VECTOR_FILE_SIZE; reg++) {
    for (uint64_t lanes = preserved_lanes(wave, reg); lanes;) {
      unsigned lane = take_lane(&lanes);
      write_lane_of(wave, reg, lane, mark_of(reg, lane));
    }
  }
}

static bool is_equal(struct value first, struct value second) {
  return first.bits == second.bits && first.poison == second.poison;
}

static char *find_unrestored(struct wave *wave) {
  const struct trial *trial = trial_of(wave);
  const struct subject *subject = trial->subject;
  const struct interface *interface = subject->interface;
  uint64_t scale = uses_flat_scratch(subject->build, interface) ? 1 : wave->size;
  if (!is_equal(read_scalar(wave, STACK_POINTER_SGPR, 1), known(trial->stack_pointer * scale)))
    return register_name(OPERAND_SCALAR, STACK_POINTER_SGPR);
  /* amdgpu_gfx passes arguments in SGPRs that it also saves. */
  for (unsigned reg = RETURN_ADDRESS_SGPR; reg < SGPR_COUNT; reg++)
    if (is_preserved_sgpr(interface, reg) &&
        !is_equal(read_scalar(wave, reg, 1), mark_of(reg, MAX_LANES)))
      return register_name(OPERAND_SCALAR, reg);
  for (unsigned reg = 0; reg < VECTOR_FILE_SIZE; reg++) {
    uint64_t lanes = preserved_lanes(wave, reg);
    lanes &= reg < interface->results->len ? ~trial->inputs.lanes : UINT64_MAX;
    while (lanes) {
      unsigned lane = take_lane(&lanes);
      if (!is_equal(read_lane_of(wave, reg, lane), mark_of(reg, lane))) {
        g_autofree char *name = register_name(OPERAND_VECTOR, reg);
        return g_strdup_printf("%s in lane %u", name, lane);
      }
    }
  }
  return NULL;
}

/* Results */

void collect_results(struct wave *wave) {
  struct trial *trial = trial_of(wave);
  const struct interface *interface = trial->subject->interface;
  struct value exec = read_scalar(wave, REG_EXEC, wave->size / 32);
  for (unsigned i = 0; i < interface->results->len; i++) {
    const struct carrier *carrier = carrier_at(interface->results, i);
    for (uint64_t lanes = carrier->place == IN_SGPR ? 1 : exec.bits & trial->inputs.lanes; lanes;) {
      unsigned lane = take_lane(&lanes);
      report_output(wave, lane, "the result", i, read_carrier(wave, carrier, lane));
    }
  }
  report_output(wave, 0, "the final EXEC", 0, value_field(exec, 0, 32));
  report_output(wave, 0, "the final EXEC", 1, value_shr(exec, 32, false));
  report_output(wave, 0, "the final MODE", 0, read_scalar(wave, REG_MODE, 1));
  if (interface->kind == CALLABLE && trial->conditions.leftovers != LEFTOVERS_POISON)
    trial->not_restored = find_unrestored(wave);
}

/* Undefined functions */

static struct value hash_arguments(struct wave *wave, const struct interface *callee,
                                   const char *channel, unsigned lane) {
  struct value hash = known(g_str_hash(channel));
  report_output(wave, lane, channel, callee->parameters->len, known(0));
  for (unsigned i = 0; i < callee->parameters->len; i++) {
    const struct carrier *carrier = carrier_at(callee->parameters, i);
    struct value value = read_carrier(wave, carrier, lane);
    /* An address on the stack depends on the frame's layout. A flat one shows by its high half. */
    const struct carrier *next = carrier + (i + 1 < callee->parameters->len);
    if (carrier->is_address || read_carrier(wave, next, lane).bits == PRIVATE_APERTURE >> 32)
      continue;
    report_output(wave, lane, channel, i, value);
    hash.bits = scramble(hash.bits, value.bits & ~value.poison);
    hash.poison |= value.poison;
  }
  return hash;
}

static void clobber_registers(struct wave *wave, const struct interface *callee, uint64_t active) {
  const struct trial *trial = trial_of(wave);
  bool keeps_descriptor = !uses_flat_scratch(trial->subject->build, trial->subject->interface);
  for (unsigned reg = keeps_descriptor ? 4 : 0; reg < REG_VCC + 2; reg++)
    if (reg >= SGPR_COUNT || (!is_saved_sgpr(callee, reg) && reg / 2 != RETURN_ADDRESS_SGPR / 2))
      write_scalar(wave, reg, 1, leftover(trial, reg));
  write_scalar(wave, REG_SCC, 1, value_and(leftover(trial, REG_SCC), known(1)));
  for (unsigned reg = 0; reg < VECTOR_FILE_SIZE; reg++)
    if (!is_saved_vector(wave->machine->object->target, reg))
      for (uint64_t lanes = active; lanes;)
        write_lane_of(wave, reg, take_lane(&lanes), leftover(trial, reg));
}

static void give_results(struct wave *wave, const struct interface *callee, unsigned lane,
                         struct value hash) {
  struct trial *trial = trial_of(wave);
  g_autofree uint32_t *block = g_new0(uint32_t, callee->results->len + 2);
  for (unsigned i = 0; i < callee->result_fields->len; i++) {
    struct field field = *field_at(callee->result_fields, i);
    uint64_t address = CALL_INPUTS + (hash.bits >> 40 << 12) + field.offset;
    uint64_t value = field.kind == FIELD_POINTER ? styled_number(STYLE_POINTERS, 64, hash.bits, 0)
                                                 : input_number(&trial->inputs, &field, address);
    memcpy((uint8_t *)block + field.offset, &value, MAX((field.bits + 7) / 8, 4));
    if (trial->conditions.trail && field.kind <= FIELD_FLOAT)
      note_read(trial->conditions.trail, item_of(wave, lane), address, value);
  }
  for (unsigned i = 0; i < callee->results->len; i++) {
    const struct carrier *carrier = carrier_at(callee->results, i);
    write_carrier(
        wave, carrier, lane,
        (struct value){block[i] & carrier->mask, hash.poison ? UINT32_MAX : ~carrier->mask});
  }
}

void call_undefined(struct wave *wave, const char *name) {
  struct trial *trial = trial_of(wave);
  const struct interface *callee = callee_interface(trial->subject->build, name);
  if (!callee || callee->kind != CALLABLE) {
    trial->ending = UNSUPPORTED;
    fault(wave, "only the module's IR gives the arguments of the undefined function '%s'", name);
  }
  char channel[256];
  g_snprintf(channel, sizeof channel, "the call of %s", name);
  note_hashed(trial, channel + strlen("the "));
  uint64_t active = active_lanes(wave);
  struct value hashes[MAX_LANES];
  for (uint64_t lanes = active; lanes;) {
    unsigned lane = take_lane(&lanes);
    hashes[lane] = hash_arguments(wave, callee, g_intern_string(channel), lane);
  }
  clobber_registers(wave, callee, active);
  for (uint64_t lanes = active; lanes;) {
    unsigned lane = take_lane(&lanes);
    give_results(wave, callee, lane, hashes[lane]);
  }
  trial->work += (uint64_t)VGPR_COUNT / 4 * __builtin_popcountll(active);
  wave->pc = require_defined(wave, read_scalar(wave, RETURN_ADDRESS_SGPR, 2), "a return");
}
