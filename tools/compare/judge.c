/* A difference counts only once it has survived every innocent explanation. */
#include "judge.h"

#include "difference.h"
#include "trial-run.h"

/* B may be built at -O0, so it hangs only if it takes far longer than A. */
enum { USUAL_SLOWDOWN = 8, HANG_SLOWDOWN = 100, SPARE_WORK = 1 << 20, MAX_HANG_WORK = 1 << 28 };

struct inquiry {
  const struct trial *a;
  const struct subject *b;
  uint64_t *work;
};

static struct conditions with_room(const struct trial *a, struct conditions conditions) {
  conditions.patience = UINT32_MAX;
  if (!conditions.max_work)
    conditions.max_work = USUAL_SLOWDOWN * a->work + SPARE_WORK;
  return conditions;
}

static void rerun(const struct inquiry *inquiry, struct trial *trial, const struct subject *subject,
                  struct conditions conditions) {
  trial_run(trial, subject, &inquiry->a->inputs, with_room(inquiry->a, conditions));
  *inquiry->work += trial->work;
}

static char *find_fault(const struct trial *a, const struct trial *b, const struct trial *a_again) {
  if (b->ending != FINISHED)
    return g_strdup_printf("A finishes, but B does not: %s", b->fault);
  char *difference = find_difference(a, b, a_again);
  if (!difference && b->not_restored && !a->not_restored)
    return g_strdup_printf("B does not restore %s", b->not_restored);
  return difference;
}

/* Poison spreads a little further than it must, so B has to go wrong with real bits too. */
static bool fails_without_poison(const struct inquiry *inquiry, const struct trial *a_again,
                                 uint64_t max_work) {
  bool fails = false;
  for (enum leftovers junk = LEFTOVERS_JUNK; junk <= LEFTOVERS_OTHER_JUNK && !fails; junk++) {
    struct trial b;
    rerun(inquiry, &b, inquiry->b, (struct conditions){.leftovers = junk, .max_work = max_work});
    g_autofree char *fault = find_fault(inquiry->a, &b, a_again);
    fails = fault;
    trial_clear(&b);
  }
  return fails;
}

static bool has_race(const struct inquiry *inquiry, const struct trial *b) {
  unsigned grain = MIN(inquiry->a->narrowest_store, b->narrowest_store);
  struct access_log *logs[] = {access_log_new(grain), access_log_new(grain)};
  const struct subject *subjects[] = {inquiry->a->subject, inquiry->b};
  for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
    struct trial trial;
    rerun(inquiry, &trial, subjects[i], (struct conditions){.log = logs[i]});
    trial_clear(&trial);
  }
  bool found = settled_differently(logs[0], logs[1]);
  access_log_free(logs[0]);
  access_log_free(logs[1]);
  return found;
}

static enum finding excuse(char **cause, const char *reason) {
  g_free(*cause);
  *cause = g_strdup(reason);
  return PROVES_NOTHING;
}

static enum finding confirm(const struct inquiry *inquiry, const struct trial *b, char **cause) {
  struct trial a_again;
  rerun(inquiry, &a_again, inquiry->a->subject, (struct conditions){.leftovers = LEFTOVERS_POISON});
  enum finding finding = DIFFERS;
  *cause = a_again.ending == FINISHED ? find_fault(inquiry->a, b, &a_again) : NULL;
  if (!*cause)
    finding = excuse(cause, "A's result depends on what it never set, or on where its stack is");
  else if (!fails_without_poison(inquiry, &a_again, b->conditions.max_work))
    finding = excuse(cause, "B reads undefined bits, to no effect that could be shown");
  else if (has_race(inquiry, b))
    finding = excuse(cause, "its work-items race with each other");
  trial_clear(&a_again);
  return finding;
}

enum finding judge(struct trial *a, const struct subject *b, struct probes *probes,
                   struct trial *trial, char **cause, uint64_t *work) {
  struct inquiry inquiry = {a, b, work};
  rerun(&inquiry, trial, b, (struct conditions){0});
  if (trial->ending == CUT_OFF) {
    uint64_t limit = MAX(MIN(HANG_SLOWDOWN * a->work, MAX_HANG_WORK), trial->work) + SPARE_WORK;
    trial_clear(trial);
    rerun(&inquiry, trial, b, (struct conditions){.max_work = limit});
  }
  if (trial->ending == UNSUPPORTED)
    return excuse(cause, trial->fault);
  g_autofree char *fault = find_fault(a, trial, NULL);
  if (!fault)
    return AGREES;
  if (trial->ending == BROKE_RULE) {
    *cause = g_steal_pointer(&fault);
    return DIFFERS;
  }
  if (confirm(&inquiry, trial, cause) != DIFFERS)
    return PROVES_NOTHING;
  /* This comes last, since it takes two compiles. */
  if (!poison_undefined(probes, a, with_room(a, (struct conditions){0}), work))
    return excuse(cause, "its course depends on a value that the IR leaves undefined");
  g_clear_pointer(cause, g_free);
  g_autofree char *rest = find_fault(a, trial, NULL);
  return rest ? confirm(&inquiry, trial, cause) : AGREES;
}
