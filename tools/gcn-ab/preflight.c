#include "preflight.h"

#include "base/command.h"
#include "base/text.h"
#include "compile/build.h"
#include "measure/cycles.h"
#include "measure/decode.h"
#include "run/execute.h"

#include <string.h>

/* One side's llc on an empty module. */
struct trial {
  struct target *target;
  enum side side;
  bool cpu_is_unknown;
  char *error;
};

static void require_program(const char *program, const char *purpose) {
  g_autofree char *found = g_find_program_in_path(program);
  if (!found)
    usage_error("cannot find the program %s, which is needed %s", program, purpose);
}

static bool needs_clang(const struct input *input) {
  return input->kind == INPUT_OPENCL || input->kind == INPUT_HIP;
}

static void require_programs(const struct plan *plan, const struct options *options) {
  for (int side = 0; side < SIDE_COUNT; side++) {
    if (plan_side_has(plan, side, input_needs_llc))
      require_program(options->sides[side].llc,
                      side == SIDE_A ? "for side A (see --a-llc)" : "for side B (see --b-llc)");
    if (plan_side_has(plan, side, needs_clang))
      require_program(options->clang, "for .cl and .hip files (see --clang)");
  }
  g_autofree char *executor = executor_path();
  if (options->run)
    require_program(executor, "for --run");
  if (options->cycles)
    require_program(CYCLES_PROGRAM, "for --cycles");
  if (options->attribute)
    require_program(GCN_LLVM_BINDIR "/opt", "for --attribute");
  if (options->diff_function || options->report_paths[FORMAT_HTML])
    require_program("diff", "for --diff and --html");
}

static void run_trial(void *data, void *context) {
  struct trial *trial = data;
  const struct options *options = context;
  const struct side_options *side = &options->sides[trial->side];
  const char *cpu = trial->target->cpu;
  g_autoptr(GPtrArray) command = command_for_object(side, "amdgcn", trial->target);
  command_add(command, "-o", "-", NULL);
  SCOPED_PROCESS llc = {0};
  bool succeeded = process_run(&llc, command);

  /* llc only warns about an unknown CPU, and goes on with a generic one. */
  if (strstr(process_text(llc.errors), "not a recognized processor") || g_str_equal(cpu, "help")) {
    trial->cpu_is_unknown = true;
    trial->error = g_strdup_printf("unknown CPU '%s'; `%s -mtriple=amdgcn -mcpu=help` lists them",
                                   cpu, side->llc);
  } else if (!succeeded && !llc.timed_out) { /* a short limit is for the inputs to fail on */
    struct failure *failure = process_failure(&llc, side->llc, NULL);
    trial->error = g_strdup_printf("side %s cannot compile an empty module: %s",
                                   side_name(trial->side), failure->cause);
    failure_free(failure);
  } else if (succeeded && !elf_is_amdgpu(llc.output)) {
    trial->error = g_strdup_printf("side %s: llc's output is not an AMDGPU object file",
                                   side_name(trial->side));
  }
}

/* A CPU that an input names is that input's mistake, and the others go on. */
static void judge_trial(struct trial *trial, const struct options *options) {
  if (!trial->error)
    return;
  if (!trial->cpu_is_unknown || options->target_ids->len)
    usage_error("%s", trial->error);
  g_free(trial->target->refusal);
  trial->target->refusal = trial->error;
}

void preflight_check(const struct plan *plan, const struct options *options, GPtrArray *targets) {
  require_programs(plan, options);
  bool runs_llc[] = {plan_side_has(plan, SIDE_A, input_needs_llc),
                     plan_side_has(plan, SIDE_B, input_needs_llc)};
  unsigned count = targets->len * SIDE_COUNT;
  g_autofree struct trial *trials = g_new(struct trial, count);
  GThreadPool *pool = g_thread_pool_new(run_trial, (void *)options, options->jobs, false, NULL);
  for (unsigned i = 0; i < count; i++) {
    trials[i] = (struct trial){.target = targets->pdata[i / SIDE_COUNT], .side = i % SIDE_COUNT};
    if (runs_llc[i % SIDE_COUNT])
      g_thread_pool_push(pool, &trials[i], NULL);
  }
  g_thread_pool_free(pool, false, true);
  for (unsigned i = 0; i < count; i++)
    judge_trial(&trials[i], options);
  for (unsigned i = 0; i < targets->len; i++) {
    struct target *target = targets->pdata[i];
    if (!runs_llc[SIDE_A] && !runs_llc[SIDE_B] && options->target_ids->len &&
        !elf_cpu_is_known(target->cpu))
      usage_error("unknown CPU '%s'", target->cpu);
    target->has_disassembler = decoder_has_disassembler(target->cpu);
  }
}
