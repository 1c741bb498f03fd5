#include "preflight.h"

#include "command.h"
#include "cycles.h"
#include "inputs.h"
#include "listing.h"
#include "process.h"

#include <string.h>

/* One side's llc on an empty module. */
struct trial {
  const struct target *target;
  enum side side;
  char *error;
};

static void require_program(const char *program, const char *purpose) {
  g_autofree char *found = g_find_program_in_path(program);
  if (!found)
    usage_error("cannot find the program %s, which is needed %s", program, purpose);
}

static void require_programs(const struct options *options) {
  require_program(options->sides[SIDE_A].llc, "for side A (see --a-llc)");
  require_program(options->sides[SIDE_B].llc, "for side B (see --b-llc)");
  if (options->cycles)
    require_program(CYCLES_PROGRAM, "for --cycles");
  if (options->attribute)
    require_program(GCN_LLVM_BINDIR "/opt", "for --attribute");
  if (options->diff_function || options->html_path)
    require_program("diff", "for --diff and --html");
  for (unsigned i = 0; i < options->inputs->len; i++)
    if (input_language(options->inputs->pdata[i]) != LANGUAGE_IR)
      require_program(options->clang, "for .cl and .hip files (see --clang)");
}

static void run_trial(void *data, void *context) {
  struct trial *trial = data;
  const struct options *options = context;
  const struct side_options *side = &options->sides[trial->side];
  const char *cpu = trial->target->cpu;
  g_autoptr(GPtrArray) command = command_for_object(side, "amdgcn", cpu);
  command_add(command, "-o", "-", NULL);
  SCOPED_PROCESS llc = {0};
  bool succeeded = process_run(&llc, command);

  /* llc only warns about an unknown CPU, and goes on with a generic one. */
  if (strstr(process_text(llc.errors), "not a recognized processor") || g_str_equal(cpu, "help")) {
    trial->error = g_strdup_printf("unknown CPU '%s'; `%s -mtriple=amdgcn -mcpu=help` lists them",
                                   cpu, side->llc);
  } else if (!succeeded && !llc.timed_out) { /* a short limit is for the inputs to fail on */
    struct failure *failure = process_failure(&llc, side->llc, NULL);
    trial->error = g_strdup_printf("side %s cannot compile an empty module: %s",
                                   side_name(trial->side), failure->cause);
    failure_free(failure);
  } else if (succeeded) {
    struct object object;
    g_autofree char *error = object_read(&object, llc.output);
    if (error)
      trial->error = g_strdup_printf("side %s: %s", side_name(trial->side), error);
    object_clear(&object);
  }
}

void preflight_check(struct options *options) {
  require_programs(options);
  unsigned count = options->target_count * SIDE_COUNT;
  g_autofree struct trial *trials = g_new(struct trial, count);
  GThreadPool *pool = g_thread_pool_new(run_trial, options, options->jobs, false, NULL);
  for (unsigned i = 0; i < count; i++) {
    trials[i] = (struct trial){&options->targets[i / SIDE_COUNT], i % SIDE_COUNT, NULL};
    g_thread_pool_push(pool, &trials[i], NULL);
  }
  g_thread_pool_free(pool, false, true);
  for (unsigned i = 0; i < count; i++)
    if (trials[i].error)
      usage_error("%s", trials[i].error);
  for (unsigned i = 0; i < options->target_count; i++)
    options->targets[i].has_disassembler = listing_can_disassemble(options->targets[i].cpu);
}
