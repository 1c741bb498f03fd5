#include "trial-run.h"

#include "arguments.h"
#include "calls.h"
#include "memory.h"
#include "run.h"

#include <inttypes.h>
#include <string.h>

enum role {
  ROLE_KNOWN = 1 << 0,
  ROLE_PER_LANE = 1 << 1, /* It does nothing while EXEC is 0. */
  ROLE_COMPARE = 1 << 2,
  ROLE_BRANCH = 1 << 3,
  ROLE_MATRIX = 1 << 4,
};

enum { WORK_OF_STEP = 4, WORK_OF_MATRIX = 1000, WORK_OF_WAVE = 1000 };

/* These bound the memory of a run. */
enum { MAX_EFFECTS = 1 << 19, MAX_SCRATCH_IN_USE = 128 << 20 };

static unsigned role_of(const struct instr *instr) {
  const char *text = instr->text;
  bool is_scalar = g_str_has_prefix(text, "s_") || g_str_has_prefix(text, "v_readlane") ||
                   g_str_has_prefix(text, "v_writelane");
  bool compares = g_str_has_prefix(text + 1, "_cmp") && !instr->is_hashed;
  return ROLE_KNOWN | (is_scalar ? 0 : ROLE_PER_LANE) | (compares ? ROLE_COMPARE : 0) |
         (g_str_has_prefix(text, "s_cbranch") ? ROLE_BRANCH : 0) |
         (strstr(text, "mfma") || strstr(text, "wmma") ? ROLE_MATRIX : 0);
}

static _Noreturn void stop(struct wave *wave, enum ending ending) {
  struct trial *trial = trial_of(wave);
  trial->ending = ending;
  fault(wave, "still running after %" PRIu64 " instructions", trial->steps);
}

static bool is_at_epilog(const struct trial *trial, const struct machine *machine) {
  const struct subject *subject = trial->subject;
  return subject->interface->returns_to_epilog &&
         machine->instr_address == subject->address + subject->size;
}

static void visit(struct trial *trial, const struct machine *machine, const struct instr *instr) {
  uint64_t waited = (trial->steps - trial->last_progress) / machine->wave_count;
  trial->patience_needed = MAX(trial->patience_needed, waited);
  trial->last_progress = trial->steps;
  g_array_append_val(trial->visited, machine->instr_address);
  if (instr->is_hashed) {
    g_autofree char *mnemonic = g_strndup(instr->text, strcspn(instr->text, " "));
    note_hashed(trial, mnemonic);
  }
}

/* Leaves the clues by which a later draw may reach what this one passes by. */
static void extend_trail(struct wave *wave, unsigned role, uint64_t lanes, bool is_first_visit) {
  const struct trial *trial = trial_of(wave);
  struct trail *trail = trial->conditions.trail;
  uint64_t address = wave->machine->instr_address;
  if (role & ROLE_COMPARE && lanes) {
    unsigned lane = __builtin_ctzll(lanes);
    note_compare(trail, wave, &trial->origins, lane, item_of(wave, lane), is_first_visit);
  }
  if (!is_first_visit)
    return;
  if (role & ROLE_BRANCH) {
    int16_t distance;
    memcpy(&distance, wave->machine->object->constants->data + (address - CONSTANTS_ADDRESS), 2);
    const uint64_t successors[] = {wave->pc, wave->pc + 4 * (int64_t)distance};
    for (size_t i = 0; i < G_N_ELEMENTS(successors); i++)
      if (is_uncovered(trial->subject, successors[i]))
        note_turning(trail, successors[i]);
  } else if (role & ROLE_PER_LANE) {
    /* A stretch that runs with EXEC at 0 is one turning. */
    if (!lanes && !trail->is_idle && is_uncovered(trial->subject, address))
      note_turning(trail, address);
    trail->is_idle = !lanes;
  }
}

static void step(struct wave *wave, const struct instr *instr) {
  struct trial *trial = trial_of(wave);
  const struct machine *machine = wave->machine;
  struct build *build = trial->subject->build;
  if (is_at_epilog(trial, machine))
    stop(wave, FINISHED);
  size_t index = (machine->instr_address - CONSTANTS_ADDRESS) / 4;
  if (!build->roles[index])
    build->roles[index] = role_of(instr);
  unsigned role = build->roles[index];
  uint64_t lanes = role & ROLE_PER_LANE ? read_scalar(wave, REG_EXEC, wave->size / 32).bits : 1;
  trial->steps++;
  trial->slots += instr->slots;
  trial->work += WORK_OF_STEP + (role & ROLE_MATRIX ? WORK_OF_MATRIX : __builtin_popcountll(lanes));

  bool is_first_visit = build->last_visits[index] != trial->number;
  if (is_first_visit && lanes) {
    build->last_visits[index] = trial->number;
    visit(trial, machine, instr);
  }
  if (trial->conditions.trail && (is_first_visit || role & ROLE_COMPARE))
    extend_trail(wave, role, lanes, is_first_visit);
  if (trial->conditions.trail && lanes && wave == machine->waves)
    pass_origins_on(&trial->origins, instr);
  if (trial->work > trial->conditions.max_work || trial->effects.list->len > MAX_EFFECTS ||
      trial->scratch_in_use > MAX_SCRATCH_IN_USE ||
      trial->steps - trial->last_progress > trial->conditions.patience * machine->wave_count)
    stop(wave, CUT_OFF);
}

static void output(struct wave *wave, unsigned lane, const char *channel, uint64_t key,
                   struct value value) {
  add_output(&trial_of(wave)->effects,
             (struct effect){.channel = channel,
                             .where = key,
                             .value = narrow(value),
                             .instr_address = wave->machine->instr_address,
                             .item = item_of(wave, lane)});
}

static struct value without_poison(const struct trial *trial, struct value value, uint64_t key) {
  return known((value.bits & ~value.poison) | (leftover(trial, key).bits & value.poison));
}

static void replace_poison(const struct trial *trial, struct wave *wave) {
  for (unsigned reg = 0; reg < SCALAR_FILE_SIZE; reg++)
    write_scalar(wave, reg, 1, without_poison(trial, read_scalar(wave, reg, 1), reg));
  for (unsigned reg = 0; reg < VECTOR_FILE_SIZE; reg++)
    for (unsigned lane = 0; lane < wave->size; lane++)
      write_lane_of(wave, reg, lane,
                    without_poison(trial, read_lane_of(wave, reg, lane), scramble(reg, lane)));
}

static enum ending ending_of(const struct trial *trial, const struct machine *machine) {
  if (is_at_epilog(trial, machine))
    return FINISHED;
  if (trial->ending != FINISHED)
    return trial->ending;
  return machine->is_unsupported ? UNSUPPORTED : machine->is_illegal ? BROKE_RULE : FAULTED;
}

void trial_run(struct trial *trial, const struct subject *subject, const struct inputs *inputs,
               struct conditions conditions) {
  *trial = (struct trial){
      .observer = {step, before_access, output, load_seeded, store_seeded, call_undefined},
      .subject = subject,
      .inputs = *inputs,
      .conditions = conditions,
      .effects = effects_new(),
      .visited = g_array_new(false, false, sizeof(uint64_t)),
      .hashed = g_ptr_array_new(),
      .narrowest_store = 4,
      .number = ++subject->build->trial_count,
      .filled = g_byte_array_new(),
  };
  struct machine *machine = start_function(trial, &trial->fault);
  if (!machine) {
    trial->ending = UNSUPPORTED;
    return;
  }
  machine->trace = conditions.trace;
  trial->work = (uint64_t)WORK_OF_WAVE * machine->wave_count;
  for (unsigned i = 0; conditions.leftovers >= LEFTOVERS_JUNK && i < machine->wave_count; i++)
    replace_poison(trial, &machine->waves[i]);
  if (!machine_run(machine, &trial->fault))
    trial->ending = ending_of(trial, machine);
  if (trial->ending == FINISHED && subject->interface->kind != KERNEL) {
    collect_local_stores(machine->waves);
    if (is_at_epilog(trial, machine) || machine->waves->pc == RETURN_ADDRESS)
      collect_results(machine->waves);
  }
  machine_free(machine);
}

void trial_clear(struct trial *trial) {
  g_free(trial->fault);
  g_free(trial->not_restored);
  effects_clear(&trial->effects);
  g_clear_pointer(&trial->visited, g_array_unref);
  g_clear_pointer(&trial->hashed, g_ptr_array_unref);
  g_clear_pointer(&trial->filled, g_byte_array_unref);
}
