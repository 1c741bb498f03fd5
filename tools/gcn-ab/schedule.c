#include "schedule.h"

#include "base/command.h"
#include "base/text.h"
#include "compile/blame.h"
#include "compile/compile.h"
#include "measure/demangle.h"
#include "model/pairing.h"
#include "report/align.h"
#include "report/diff.h"
#include "report/html.h"
#include "run/run.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROGRESS_WIDTH = 30 };

/* A unit's two sides are tasks of their own. Where they share an input, the first to start prepares
 * it for both. The last to end compares them. */
struct job {
  struct unit *unit;
  const struct origin *origins;
  off_t input_size;
  struct parts parts[SIDE_COUNT];
  gsize prepared[SIDE_COUNT];
  GPtrArray *builds[SIDE_COUNT];
  GPtrArray *warnings[SIDE_COUNT];
  int sides_left;
};

struct task {
  struct job *job;
  enum side side;
};

struct schedule {
  const struct options *options;
  bool reads_metadata;
  int left_out_bodies;
  GMutex progress_lock;
  unsigned tasks_done;
  unsigned task_count;
};

static void show_progress(struct schedule *schedule, unsigned newly_done) {
  if (!isatty(STDERR_FILENO) || schedule->task_count == 0)
    return;
  g_mutex_lock(&schedule->progress_lock);
  unsigned done = schedule->tasks_done += newly_done, count = schedule->task_count;
  g_autofree char *bar = g_strnfill(PROGRESS_WIDTH * done / count, '#');
  if (done < count)
    fprintf(stderr, "\r[%-*s] %u/%u compiles", PROGRESS_WIDTH, bar, done, count);
  else
    fputs("\r\033[K", stderr);
  g_mutex_unlock(&schedule->progress_lock);
}

static void work_on_side(const struct schedule *schedule, struct job *job, enum side side) {
  struct unit *unit = job->unit;
  const struct input *input = job->origins[side].input;
  job->warnings[side] = strings_new();
  if (!input)
    return;
  if (input->saved && !input->failure) {
    compile_take_saved(&unit->compiles[side], input->saved);
    return;
  }
  bool is_shared = input == job->origins[!side].input;
  enum side owner = is_shared ? SIDE_A : side;
  struct parts *parts = &job->parts[owner];
  if (g_once_init_enter(&job->prepared[owner])) {
    parts_prepare(parts, job->origins[side], unit->target, schedule->options);
    if (parts->failure)
      *(is_shared ? &unit->failure : &unit->compiles[side].failure) = failure_copy(parts->failure);
    g_once_init_leave(&job->prepared[owner], true);
  }
  command_add_all(job->warnings[side], parts->warnings);
  if (!parts->failure)
    job->builds[side] = compile_parts(unit, side, parts, schedule->reads_metadata,
                                      schedule->options, job->warnings[side]);
}

static void add_warnings(struct job *job) {
  for (int side = 0; side < SIDE_COUNT; side++) {
    for (unsigned i = 0; i < job->warnings[side]->len; i++) {
      const char *text = job->warnings[side]->pdata[i];
      bool is_common = strings_contain(job->warnings[!side], text);
      if (side == SIDE_A || !is_common)
        unit_add_warning(job->unit, text, is_common ? BOTH_SIDES : side, 1);
    }
  }
}

/* Listings and objects are most of the memory that a run would hold. */
static void release(struct job *job, const char *diff_function) {
  for (unsigned i = 0; i < job->unit->pairs->len; i++) {
    struct pair *pair = job->unit->pairs->pdata[i];
    bool may_be_shown = diff_function && diff_may_mean(diff_function, pair);
    for (int side = 0; side < SIDE_COUNT; side++) {
      if (!pair->side[side] || !pair->side[side]->build)
        continue;
      pair->side[side]->build = NULL;
      if (!may_be_shown)
        g_clear_pointer(&pair->side[side]->listing, g_free);
    }
  }
  for (int side = 0; side < SIDE_COUNT; side++) {
    g_clear_pointer(&job->builds[side], g_ptr_array_unref);
    g_ptr_array_unref(job->warnings[side]);
    parts_clear(&job->parts[side]);
  }
}

static bool is_shown_by_diff(const struct unit *unit, const char *diff_function) {
  for (unsigned i = 0; i < unit->pairs->len && diff_function; i++)
    if (diff_may_mean(diff_function, unit->pairs->pdata[i]))
      return true;
  return false;
}

static void finish_job(struct schedule *schedule, struct job *job) {
  const struct options *options = schedule->options;
  struct unit *unit = job->unit;
  add_warnings(job);
  if (unit_pair_functions(unit, options->keep_kernel_bodies))
    g_atomic_int_set(&schedule->left_out_bodies, true);
  demangle_pairs(unit->pairs);
  if (options->run)
    run_unit(unit, options);
  if (options->blame)
    blame_unit(unit, options);
  if (options->report_paths[FORMAT_HTML] || is_shown_by_diff(unit, options->diff_function))
    align_labels(unit->pairs);
  if (options->report_paths[FORMAT_HTML])
    html_pack_listings(unit);
  release(job, options->diff_function);
}

static void run_task(void *data, void *context) {
  const struct task *task = data;
  work_on_side(context, task->job, task->side);
  if (g_atomic_int_dec_and_test(&task->job->sides_left))
    finish_job(context, task->job);
  show_progress(context, 1);
}

static int largest_first(const void *left, const void *right) {
  const struct job *first = left, *second = right;
  return (first->input_size < second->input_size) - (first->input_size > second->input_size);
}

void schedule_units(struct comparison *comparison, const struct plan *plan,
                    const struct options *options) {
  g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(struct job));
  for (unsigned i = 0; i < comparison->units->len; i++) {
    struct unit *unit = comparison->units->pdata[i];
    struct stat status;
    struct job job = {.unit = unit,
                      .origins = plan_origins(plan, unit),
                      .input_size = stat(unit->path, &status) == 0 ? status.st_size : 0,
                      .sides_left = SIDE_COUNT};
    g_array_append_val(jobs, job);
  }
  /* A long compile that started last would leave the other cores idle. */
  g_array_sort(jobs, largest_first);

  const struct side_description *sides = comparison->sides;
  struct schedule schedule = {
      .options = options,
      .reads_metadata = plan->inputs[SIDE_A] != plan->inputs[SIDE_B] &&
                        (sides[SIDE_A].has_finished_code || sides[SIDE_B].has_finished_code),
      .task_count = jobs->len * SIDE_COUNT};
  show_progress(&schedule, 0);
  unsigned count = schedule.task_count;
  struct task *tasks = g_new(struct task, count);
  /* The spare threads prepare and measure while the others wait for llc, so no slot stands idle. */
  GThreadPool *pool = g_thread_pool_new(run_task, &schedule, 2 * options->jobs, false, NULL);
  for (unsigned i = 0; i < count; i++) {
    tasks[i] = (struct task){&g_array_index(jobs, struct job, i / SIDE_COUNT), i % SIDE_COUNT};
    g_thread_pool_push(pool, &tasks[i], NULL);
  }
  g_thread_pool_free(pool, false, true);
  g_free(tasks);
  if (schedule.left_out_bodies)
    comparison_note(comparison, "The " KERNEL_BODY_PREFIX "* copies of OpenCL kernels, which "
                                "nothing calls, are left out (see --keep-kernel-bodies).");
}
