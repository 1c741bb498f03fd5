#include "run.h"

#include "compile.h"
#include "html.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROGRESS_WIDTH = 30 };

/* A unit's two compiles are tasks of their own. The first to start prepares the source for both,
 * and the last to end compares them. */
struct job {
  struct unit *unit;
  off_t input_size;
  struct source source;
  gsize prepared;
  int sides_left;
};

struct task {
  struct job *job;
  enum side side;
};

struct run {
  const struct options *options;
  GMutex progress_lock;
  unsigned tasks_done;
  unsigned task_count;
};

static void show_progress(struct run *run, unsigned newly_done) {
  if (!isatty(STDERR_FILENO))
    return;
  g_mutex_lock(&run->progress_lock);
  run->tasks_done += newly_done;
  g_autofree char *bar = g_strnfill(PROGRESS_WIDTH * run->tasks_done / run->task_count, '#');
  if (run->tasks_done < run->task_count)
    fprintf(stderr, "\r[%-*s] %u/%u compiles", PROGRESS_WIDTH, bar, run->tasks_done,
            run->task_count);
  else
    fputs("\r\033[K", stderr);
  g_mutex_unlock(&run->progress_lock);
}

/* Listings are most of the memory that a run would hold. */
static void drop_listings(struct unit *unit, const char *diff_function) {
  for (unsigned i = 0; i < unit->pairs->len; i++) {
    struct pair *pair = unit->pairs->pdata[i];
    for (int side = 0; side < SIDE_COUNT; side++)
      if (pair->side[side] && g_strcmp0(pair->name, diff_function) != 0)
        g_clear_pointer(&pair->side[side]->listing, g_free);
  }
}

static void run_task(void *data, void *context) {
  const struct task *task = data;
  struct run *run = context;
  struct job *job = task->job;
  struct unit *unit = job->unit;
  if (g_once_init_enter(&job->prepared)) {
    unit->failure = source_prepare(&job->source, unit, run->options);
    g_once_init_leave(&job->prepared, true);
  }
  if (!unit->failure)
    compile_side(unit, task->side, &job->source, run->options);
  if (g_atomic_int_dec_and_test(&job->sides_left)) {
    source_clear(&job->source);
    unit_pair_functions(unit);
    if (run->options->html_path)
      html_pack_listings(unit);
    drop_listings(unit, run->options->diff_function);
  }
  show_progress(run, 1);
}

static int largest_first(const void *left, const void *right) {
  const struct job *first = left, *second = right;
  return (first->input_size < second->input_size) - (first->input_size > second->input_size);
}

GPtrArray *run_all(const struct options *options) {
  GPtrArray *units = g_ptr_array_new_with_free_func(unit_free);
  g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(struct job));
  for (unsigned target = 0; target < options->target_count; target++) {
    for (unsigned input = 0; input < options->inputs->len; input++) {
      struct unit *unit = unit_new(options->inputs->pdata[input], &options->targets[target]);
      struct stat status;
      struct job job = {.unit = unit,
                        .input_size = stat(unit->path, &status) == 0 ? status.st_size : 0,
                        .sides_left = SIDE_COUNT};
      g_array_append_val(jobs, job);
      g_ptr_array_add(units, unit);
    }
  }
  /* A long compile that started last would leave the other cores idle. */
  g_array_sort(jobs, largest_first);

  struct run run = {.options = options, .task_count = jobs->len * SIDE_COUNT};
  show_progress(&run, 0);
  struct task *tasks = g_new(struct task, run.task_count);
  /* The spare threads prepare and measure while the others wait for llc, so no slot stands idle. */
  GThreadPool *pool = g_thread_pool_new(run_task, &run, 2 * options->jobs, false, NULL);
  for (unsigned i = 0; i < run.task_count; i++) {
    tasks[i] = (struct task){&g_array_index(jobs, struct job, i / SIDE_COUNT), i % SIDE_COUNT};
    g_thread_pool_push(pool, &tasks[i], NULL);
  }
  g_thread_pool_free(pool, false, true);
  g_free(tasks);
  return units;
}
