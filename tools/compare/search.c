#include "search.h"

#include "difference.h"
#include "judge.h"
#include "steer.h"
#include "trial-run.h"

#include <inttypes.h>
#include <string.h>

/* All at an effort of 1. A million units of work take some hundredths of a second. */
enum {
  BASE_WORK = 12 * 1000 * 1000,
  WORK_PER_INSTRUCTION = 2000,
  MAX_WORK = 60 * 1000 * 1000,
  BASE_PATIENCE = 3000,
  MOST_LEARNT_PATIENCE = 40000,
  FRESH_DRAWS = 100,
  TRIES_PER_GOAL = 120,
  TRIES_PER_WAIT = 4,
  TRIES_PER_MATCH = 4,
  ENDLESS_PATIENCE = 16,
};

/* An instruction of A that no draw has covered, and a run that came near it. */
struct goal {
  struct turning turning;
  struct trail *trail;
  uint64_t spent; /* Work, so that goals that are cheap to try get more tries. */
  unsigned tries;
};

struct search {
  struct subject *subjects;
  const struct pins *pins;
  const struct compare_options *options;
  struct compare_result *result;
  GRand *random;
  struct probes probes;
  GArray *goals;
  GHashTable *goal_positions; /* By address, from 1 on. */
  GPtrArray *hashed;
  uint64_t work, budget;
  uint64_t patience; /* It grows to what the draws that reached other code needed. */
  unsigned fresh_count, tried;
  struct trail *stuck; /* Of the runs that were cut off, the one that reached most other code. */
  unsigned stuck_reach;
  char *obstacle; /* The most telling reason why a draw proved nothing. */
  int obstacle_rank;
};

/* Goals */

static void clear_goal(void *goal) {
  trail_release(((struct goal *)goal)->trail);
}

/* A newer run often takes over, because it may have met one part of a compound condition. */
static bool is_better(const struct search *search, const struct trail *trail,
                      const struct trail *old) {
  if (trail->is_defined != old->is_defined)
    return trail->is_defined;
  return 2 * trail->work < old->work ||
         (trail->work < 2 * old->work && g_rand_int(search->random) % 4 == 0);
}

static void offer_goal(struct search *search, struct trail *trail, const struct turning *turning) {
  size_t position =
      GPOINTER_TO_SIZE(g_hash_table_lookup(search->goal_positions, as_key(turning->goal)));
  if (position == 0) {
    struct goal goal = {.turning = *turning, .trail = trail_acquire(trail)};
    g_array_append_val(search->goals, goal);
    g_hash_table_insert(search->goal_positions, as_key(turning->goal), as_key(search->goals->len));
    return;
  }
  struct goal *goal = &g_array_index(search->goals, struct goal, position - 1);
  if (trail != goal->trail && is_better(search, trail, goal->trail)) {
    trail_release(goal->trail);
    goal->trail = trail_acquire(trail);
    goal->turning = *turning;
  }
}

/* A run that got to other code but did not end well has one goal: to get there and finish. */
static void offer_goals(struct search *search, struct trail *trail, const struct trial *a) {
  for (unsigned i = 0; trail->is_defined && i < trail->turnings->len; i++) {
    const struct turning *turning = &g_array_index(trail->turnings, struct turning, i);
    if (is_uncovered(a->subject, turning->goal))
      offer_goal(search, trail, turning);
  }
  for (unsigned i = a->visited->len; !trail->is_defined && i-- > 0;) {
    uint64_t address = g_array_index(a->visited, uint64_t, i);
    if (is_uncovered(a->subject, address)) {
      struct turning turning = turning_here(trail, address);
      offer_goal(search, trail, &turning);
      return;
    }
  }
}

static struct goal *next_goal(const struct search *search) {
  struct goal *best = NULL;
  for (unsigned i = 0; i < search->goals->len; i++) {
    struct goal *goal = &g_array_index(search->goals, struct goal, i);
    if (is_uncovered(&search->subjects[A], goal->turning.goal) &&
        goal->tries < TRIES_PER_GOAL * search->options->effort &&
        (!best || goal->spent + goal->trail->work < best->spent + best->trail->work))
      best = goal;
  }
  return best;
}

/* One draw */

static void note_obstacle(struct search *search, int rank, const char *prefix, const char *cause) {
  if (search->obstacle && rank <= search->obstacle_rank)
    return;
  g_free(search->obstacle);
  search->obstacle = g_strconcat(prefix, cause, NULL);
  search->obstacle_rank = rank;
}

static void count_draw(struct search *search, const struct trial *a, const struct trial *b) {
  if (cover(&search->subjects[A], a->visited) && a->patience_needed < MOST_LEARNT_PATIENCE)
    search->patience = MAX(search->patience, a->patience_needed + a->patience_needed / 4);
  cover(&search->subjects[B], b->visited);
  search->result->draws++;
  search->result->slots[A] += a->slots;
  search->result->slots[B] += b->slots;
  for (unsigned i = 0; i < b->hashed->len; i++)
    if (!g_ptr_array_find(search->hashed, b->hashed->pdata[i], NULL))
      g_ptr_array_add(search->hashed, b->hashed->pdata[i]);
}

static unsigned count_uncovered(const struct trial *a) {
  unsigned count = 0;
  for (unsigned i = 0; i < a->visited->len; i++)
    count += is_uncovered(a->subject, g_array_index(a->visited, uint64_t, i));
  return count;
}

static void note_stuck(struct search *search, struct trail *trail, const struct trial *a) {
  unsigned reach = count_uncovered(a);
  if (reach <= search->stuck_reach)
    return;
  g_clear_pointer(&search->stuck, trail_release);
  search->stuck = trail_acquire(trail);
  search->stuck_reach = reach;
}

static void log_draw(const struct search *search, const struct trial *a, const char *outcome) {
  if (!search->options->log)
    return;
  g_autofree char *draw = draw_to_text(a->inputs.draw);
  fprintf(search->options->log,
          "%s: %u work-items, %" PRIu64 " steps, %u covered, %s (--draw=%s)\n", a->subject->name,
          work_items(&a->inputs.grid), a->steps, search->subjects[B].covered, outcome, draw);
}

/* Returns whether the draw proved something. */
static bool check_b(struct search *search, struct trial *a) {
  struct trial b;
  g_autofree char *cause = NULL;
  enum finding finding = judge(a, &search->subjects[B], &search->probes, &b, &cause, &search->work);
  if (finding == DIFFERS) {
    search->result->cause = g_strdup(cause);
    search->result->draw = draw_to_text(a->inputs.draw);
  }
  bool is_empty = finding == AGREES && is_mostly_poison(a);
  if (is_empty)
    cause = g_strdup("A stores little but poison");
  if (is_empty || finding == PROVES_NOTHING)
    note_obstacle(search, b.ending == UNSUPPORTED ? 3 : 1, "", cause);
  else
    count_draw(search, a, &b);
  log_draw(search, a, cause ? cause : "same");
  trial_clear(&b);
  return !is_empty && finding != PROVES_NOTHING;
}

static struct inputs inputs_of(const struct search *search, const struct draw *draw) {
  const struct subject *subjects = search->subjects;
  return inputs_new(subjects[A].interface, search->pins, draw,
                    MIN(subjects[A].wave_size, subjects[B].wave_size));
}

/* A draw that is repeated finished once, perhaps on another build, and gets room to do so again. */
static struct conditions limits_of(const struct search *search, const struct inputs *inputs) {
  uint64_t effort = search->options->effort;
  if (search->options->draw || inputs->patience >= ENDLESS_PATIENCE)
    return (struct conditions){.max_work = MAX_WORK * effort * (search->options->draw ? 2 : 1),
                               .patience = UINT32_MAX};
  return (struct conditions){
      .max_work = search->budget / (search->result->draws && inputs->patience == 0 ? 3 : 1),
      .patience = search->patience * effort << 2 * inputs->patience,
  };
}

/* B is spared most of the steered draws that get nowhere. */
static struct trail *try_draw(struct search *search, struct draw draw, bool is_steered) {
  const struct subject *subjects = search->subjects;
  const struct interface *interface = subjects[A].interface;
  struct trail *trail = trail_new(draw, interface->kind != KERNEL);
  struct inputs inputs = inputs_of(search, &trail->draw);
  struct conditions conditions = limits_of(search, &inputs);
  conditions.trail = trail;
  struct trial a;
  trial_run(&a, &subjects[A], &inputs, conditions);
  search->work += a.work;
  search->tried++;
  trail->work = a.work;
  trail->was_cut_off = a.ending == CUT_OFF;
  trail->is_defined = a.ending == FINISHED;
  if (a.ending == UNSUPPORTED)
    note_obstacle(search, 3, "", a.fault);
  else if (a.ending != FINISHED)
    note_obstacle(search, a.ending == BROKE_RULE ? 2 : 0, "A finishes on no draw: ", a.fault);
  else if (!is_steered || count_uncovered(&a) || g_rand_int(search->random) % 4 == 0)
    trail->is_defined = check_b(search, &a);
  if (a.ending != FINISHED)
    log_draw(search, &a, a.fault);
  if (a.ending == CUT_OFF)
    note_stuck(search, trail, &a);
  if (a.ending != UNSUPPORTED)
    offer_goals(search, trail, &a);
  trial_clear(&a);
  return trail;
}

/* Shows every instruction of both sides, for a user who wants to see where they part. */
static void trace_draw(const struct search *search, const struct draw *draw) {
  struct inputs inputs = inputs_of(search, draw);
  struct conditions conditions = limits_of(search, &inputs);
  conditions.trace = search->options->log;
  for (int side = A; side < SIDES; side++) {
    fprintf(search->options->log, "side %c\n", 'A' + side);
    struct trial trial;
    trial_run(&trial, &search->subjects[side], &inputs, conditions);
    trial_clear(&trial);
  }
}

/* The search */

static struct draw draw_toward(const struct search *search, const struct goal *goal) {
  struct draw draw;
  if (goal->trail->was_cut_off && goal->tries % TRIES_PER_WAIT == 0) {
    unsigned waits = goal->tries / TRIES_PER_WAIT;
    draw = wait_longer(goal->trail, MIN(waits + 1, ENDLESS_PATIENCE - 1), SHAPE_ONE_ITEM);
    if (waits % 2)
      make_small(&draw);
    return draw;
  }
  if (goal->tries % TRIES_PER_MATCH == 1 &&
      steer_to_match(goal->trail, &goal->turning, search->random, &draw))
    return draw;
  return steer(goal->trail, &goal->turning, search->random);
}

static void try_goal(struct search *search, struct goal *goal) {
  size_t position = goal - (struct goal *)search->goals->data;
  uint64_t before = search->work;
  goal->tries++;
  trail_release(try_draw(search, draw_toward(search, goal), true));
  g_array_index(search->goals, struct goal, position).spent += search->work - before;
}

static void try_fresh(struct search *search) {
  uint64_t seed = (uint64_t)search->options->seed << 32 | search->fresh_count++;
  struct trail *trail = try_draw(search, draw_new(seed), false);
  if (trail->is_defined && trail->compares->len && !search->result->draw &&
      trail->work < search->budget / 50)
    trail_release(try_draw(search, steer_to_edge(trail, search->random), false));
  trail_release(trail);
}

static bool is_over(const struct search *search) {
  unsigned most = search->options->max_draws;
  return search->result->draw || (most && search->tried >= most);
}

/* Fresh draws get a fixed share of the work. A function that has proved nothing yet gets more. */
static void explore(struct search *search) {
  uint64_t fresh_work = 0;
  while (!is_over(search) && search->work < search->budget * (search->result->draws ? 1 : 2)) {
    struct goal *goal = next_goal(search);
    if (!goal && search->fresh_count >= FRESH_DRAWS * search->options->effort)
      return;
    uint64_t before = search->work;
    if (goal && search->fresh_count >= 3 && 3 * fresh_work > search->work) {
      try_goal(search, goal);
    } else {
      try_fresh(search);
      fresh_work += search->work - before;
    }
  }
}

/* Where much of a function lies in or behind a long loop, one long run with small inputs may get
 * through. One work-item is quickest, but some kernels fault without their whole workgroup.
 * Returns whether a run did, and was short enough for more of its kind. */
static bool persevere(struct search *search) {
  const struct subject *a = &search->subjects[A];
  const enum shape shapes[] = {SHAPE_ONE_ITEM, SHAPE_FULL_WAVES};
  bool has_faulted = true, is_short = false;
  for (size_t i = 0; i < G_N_ELEMENTS(shapes) && has_faulted; i++) {
    if (!search->stuck || is_over(search) || 2 * a->covered > a->instructions)
      return false;
    struct draw draw = wait_longer(search->stuck, ENDLESS_PATIENCE, shapes[i]);
    make_small(&draw);
    struct trail *trail = try_draw(search, draw, false);
    has_faulted = !trail->is_defined && !trail->was_cut_off;
    is_short = trail->is_defined && trail->work < search->budget / 4;
    trail_release(trail);
  }
  return is_short;
}

static int by_text(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void conclude(struct search *search) {
  struct compare_result *result = search->result;
  result->verdict = result->draw ? COMPARE_DIFFERS : result->draws ? COMPARE_SAME : COMPARE_NOT_RUN;
  if (result->verdict == COMPARE_NOT_RUN)
    result->cause = g_steal_pointer(&search->obstacle);
  result->covered = search->subjects[B].covered;
  if (search->hashed->len) {
    g_ptr_array_sort(search->hashed, by_text);
    g_ptr_array_add(search->hashed, NULL);
    result->hashed = g_strjoinv(", ", (char **)search->hashed->pdata);
  }
}

void search(struct subject subjects[SIDES], const struct pins *pins,
            const struct compare_options *options, const struct draw *only,
            struct compare_result *result) {
  uint64_t budget = BASE_WORK + (uint64_t)WORK_PER_INSTRUCTION * subjects[A].instructions;
  struct search search = {
      .subjects = subjects,
      .pins = pins,
      .options = options,
      .result = result,
      .random = g_rand_new_with_seed(options->seed),
      .goals = g_array_new(false, false, sizeof(struct goal)),
      .goal_positions = number_table_new(),
      .hashed = g_ptr_array_new(),
      .patience = BASE_PATIENCE,
      .budget = MIN(budget, MAX_WORK) * options->effort,
  };
  g_array_set_clear_func(search.goals, clear_goal);
  if (only && options->log)
    trace_draw(&search, only);
  if (only) {
    trail_release(try_draw(&search, draw_copy(only), false));
  } else {
    explore(&search);
    if (persevere(&search)) {
      search.work = 0;
      explore(&search);
    }
  }
  conclude(&search);
  g_clear_pointer(&search.stuck, trail_release);
  probes_clear(&search.probes);
  g_rand_free(search.random);
  g_array_unref(search.goals);
  g_hash_table_unref(search.goal_positions);
  g_ptr_array_unref(search.hashed);
  g_free(search.obstacle);
}
