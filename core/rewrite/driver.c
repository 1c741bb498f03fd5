/* Offering instructions to rules; switching, counting and remarking them. */
#include "core/isa/opt-out.h"
#include "core/rewrite/change.h"
#include "core/rewrite/rule-index.h"
#include "shim/host.h"

#include <limits.h>
#include <stdio.h>

struct driver {
  const struct pass *pass;
  MIRInstrRef current; /* the instruction on offer; once that is erased, its successor */
  bool current_erased;
  bool remarks, changed;
  bool is_opted_out;
  unsigned long firings, most_firings;
  struct rule_index *index;
  uint64_t enabled; /* a bit for each of its rules */
};

/* ---- Switching, the limit, counting and remarks ---- */

static unsigned long rewrite_limit = ULONG_MAX;
static atomic_ulong rewrite_count;

void limit_rewrites(unsigned long limit) {
  rewrite_limit = limit;
}

static bool within_limit(const struct function *fn, const struct rule *rule, MIRInstrRef at) {
  if (rewrite_limit == ULONG_MAX)
    return true;
  unsigned long number = ++rewrite_count;
  if (number == rewrite_limit) {
    size_t length;
    const char *name = LLVMGetValueName2(MIRGetIRFunction(fn->ref), &length);
    char *text = MIRPrintInstr(at);
    fprintf(stderr, "gcn-rule-limit: rewrite %lu is %s, in %.*s, at %s\n", number, rule->name,
            (int)length, name, text);
    LLVMDisposeMessage(text);
  }
  return number <= rewrite_limit;
}

bool is_enabled(const struct function *fn, const struct rule *rule) {
  return rule->group == REQUIRED ||
         (!rule->disabled && !rule->is_off_by_default && !fn->driver->is_opted_out);
}

/* The function is measured only once the rules have been busy. */
static bool runs_away(struct function *fn, const struct rule *rule) {
  enum { FEW = 4096, FOR_EACH_INSTRUCTION = 64 };
  struct driver *driver = fn->driver;
  if (++driver->firings == FEW)
    driver->most_firings = FEW + (unsigned long)FOR_EACH_INSTRUCTION * survey_of(fn)->instr_count;
  if (driver->firings != driver->most_firings)
    return false;
  char message[256];
  snprintf(message, sizeof message, "rule %s never stops: it still fires after %lu rewrites",
           rule->name, driver->firings);
  MIREmitError(fn->ref, message);
  return driver->is_opted_out = true;
}

bool fire(struct function *fn, struct rule *rule, MIRInstrRef at) {
  if (rule->group != REQUIRED &&
      (!is_enabled(fn, rule) || runs_away(fn, rule) || !within_limit(fn, rule, at)))
    return false;
  rule->fired++;
  if (fn->driver->remarks) {
    char message[256];
    snprintf(message, sizeof message, "%s: %s", rule->name, rule->meaning);
    MIREmitRemark(at, "gcn", rule->name, message, false);
  }
  fn->driver->changed = true;
  return true;
}

void report_refusal(const struct proposal *edit, const char *reason) {
  bool is_fatal = edit->rule->group == REQUIRED;
  if (!is_fatal && !edit->fn->driver->remarks)
    return;
  char message[256];
  snprintf(message, sizeof message, "%s was refused: %s", edit->rule->name, reason);
  if (is_fatal)
    MIREmitError(edit->fn->ref, message);
  else
    MIREmitRemark(edit->at, "gcn", edit->rule->name, message, true);
}

void note_departure(struct function *fn, MIRInstrRef ref, MIRInstrRef next) {
  struct driver *driver = fn->driver;
  struct note *note = find_note(fn, ref);
  if (note)
    *note = (struct note){.ref = ref};
  if (ref == driver->current) {
    driver->current = next;
    driver->current_erased = true;
  }
}

/* ---- Offering instructions to rules ---- */

static bool wants_opcode(const struct rule *rule, unsigned opcode) {
  return has_trait(opcode, rule->traits) || (rule->opcodes && opcode_in(opcode, rule->opcodes));
}

static bool try_rule(struct function *fn, struct rule *rule, const struct instr *original) {
  struct instr in;
  copy_instr(&in, original);
  struct edit *edit = begin_edit(fn, rule, in.ref);
  proposal_of(edit)->original = original;
  if (!rule->propose(edit, &in))
    return false;
  replace_unless_described(proposal_of(edit), &in);
  return commit(edit);
}

/* Drops rules from the start of `wanted` until one passes its prefilter. */
static uint64_t prefiltered(struct function *fn, MIRInstrRef ref, uint64_t wanted) {
  for (; wanted; wanted &= wanted - 1) {
    const struct rule *rule = fn->driver->index->rules[__builtin_ctzll(wanted)];
    if (!rule->prefilter || rule->prefilter(fn, ref))
      break;
  }
  return wanted;
}

static uint64_t first_rules(struct function *fn, MIRInstrRef ref) {
  uint64_t wanted = rules_for(fn->driver->index, MIRGetOpcode(ref)) & fn->driver->enabled;
  return wanted && !MIRIsBundled(ref) ? prefiltered(fn, ref, wanted) : 0;
}

static bool fire_first_rule(struct function *fn, MIRInstrRef ref, uint64_t wanted) {
  struct instr original;
  read_instr(fn, ref, &original);
  for (; wanted; wanted = prefiltered(fn, ref, wanted & (wanted - 1)))
    if (try_rule(fn, fn->driver->index->rules[__builtin_ctzll(wanted)], &original))
      return true;
  return false;
}

__attribute__((noinline)) static MIRInstrRef fire_rules(struct function *fn, MIRInstrRef ref,
                                                        uint64_t wanted) {
  struct driver *driver = fn->driver;
  driver->current = ref;
  while (wanted && fire_first_rule(fn, ref, wanted) && !driver->current_erased)
    wanted = first_rules(fn, ref);
  MIRInstrRef next = driver->current_erased ? driver->current : MIRGetNextInstr(ref);
  driver->current = NULL;
  return next;
}

/* Most instructions interest no rule, so this much is kept free of calls. */
__attribute__((flatten)) MIRInstrRef apply_rules_at(struct function *fn, MIRInstrRef ref) {
  uint64_t wanted = first_rules(fn, ref);
  fn->driver->current_erased = false;
  return wanted ? fire_rules(fn, ref, wanted) : MIRGetNextInstr(ref);
}

bool was_erased(const struct function *fn) {
  return fn->driver->current_erased;
}

bool apply_first_rule(struct function *fn, struct rule *table, const struct instr *in) {
  for (struct rule *rule = table; rule->name; rule++)
    if ((!(rule->opcodes || rule->traits) || wants_opcode(rule, in->opcode)) &&
        is_enabled(fn, rule) && (!rule->prefilter || rule->prefilter(fn, in->ref)) &&
        try_rule(fn, rule, in))
      return true;
  return false;
}

__attribute__((flatten)) void apply_rules(struct function *fn) {
  for (MIRBlockRef block = MIRGetFirstBlock(fn->ref); block; block = MIRGetNextBlock(block))
    for (MIRInstrRef ref = MIRGetFirstInstr(block); ref;)
      ref = apply_rules_at(fn, ref);
}

static uint64_t enabled_rules(const struct function *fn, const struct rule_index *index) {
  uint64_t enabled = 0;
  for (unsigned number = 0; number < index->count; number++) {
    const struct rule *rule = index->rules[number];
    enabled |= (uint64_t)(is_enabled(fn, rule) && (!rule->wanted || rule->wanted(fn))) << number;
  }
  return enabled;
}

const struct pass *running_pass(const struct function *fn) {
  return fn->driver->pass;
}

bool run_pass(const struct pass *pass, MIRFunctionRef ref, struct rule_index **index) {
  struct function fn = open_function(ref);
  /* GlobalISel gave up on it: it still has generic opcodes, and is selected again later. */
  if (fn.is.failed_isel)
    return false;
  struct chunk first_chunk;
  start_pass_memory(&fn, &first_chunk);
  *index = *index ? *index : index_rules(pass);
  struct driver driver = {pass, .remarks = MIRWantsRemarks(ref, "gcn"),
                          .is_opted_out = opts_out(ref), .index = *index};
  fn.driver = &driver;
  driver.enabled = enabled_rules(&fn, *index);
  pass->run(&fn);
  release_pass_memory(&fn);
  return driver.changed;
}
