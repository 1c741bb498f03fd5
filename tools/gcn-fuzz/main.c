/* gcn-fuzz: see docs/fuzzing.md.
 *
 *   gcn-fuzz --seeds=1-20000 --stock=on-mismatch */
#include "compare.h"
#include "options.h"
#include "report.h"
#include "rules.h"

#include <llvm-c/Target.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

enum exit_status { EXIT_CLEAN, EXIT_MISMATCH, EXIT_CANNOT_RUN };

struct job {
  struct batch batch;
  GArray *seeds; /* What the batch points into. */
  struct findings findings;
  GError *error;
  GAsyncQueue *finished; /* Receives the job itself. */
};

static struct job *add_job(GPtrArray *jobs, const struct target *target, const char *file) {
  struct job *job = g_new(struct job, 1);
  *job = (struct job){.batch = {.target = target, .file = file},
                      .seeds = g_array_new(false, false, sizeof(uint32_t)),
                      .findings = findings_new(),
                      .finished = g_async_queue_new()};
  g_ptr_array_add(jobs, job);
  return job;
}

static void add_seed(struct job *job, uint32_t seed) {
  g_array_append_val(job->seeds, seed);
  job->batch.seeds = &g_array_index(job->seeds, uint32_t, 0);
  job->batch.count = job->seeds->len;
}

static void job_free(void *pointer) {
  struct job *job = pointer;
  g_array_unref(job->seeds);
  findings_free(&job->findings);
  g_clear_error(&job->error);
  g_async_queue_unref(job->finished);
  g_free(job);
}

/* A seed's target depends on the seed alone, so it is the same in every range that holds it. */
static void plan_seeds(const struct options *options, GPtrArray *jobs) {
  g_autoptr(GHashTable) filling = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < options->seeds->len; i++) {
    uint32_t seed = g_array_index(options->seeds, uint32_t, i);
    const struct target *target = options->targets->pdata[seed % options->targets->len];
    struct job *job = g_hash_table_lookup(filling, target->name);
    if (!job || job->batch.count == (unsigned)options->batch_size) {
      job = add_job(jobs, target, NULL);
      job->batch.originals = options->originals;
      g_hash_table_insert(filling, target->name, job);
    }
    add_seed(job, seed);
  }
}

/* A file runs on every target. */
static bool plan_files(const struct options *options, GPtrArray *jobs, GError **error) {
  for (char **file = options->files; file && *file; file++) {
    uint32_t seed;
    if (!kernel_file_seed(*file, &seed, error))
      return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < options->targets->len; i++) {
      const struct target *target = options->targets->pdata[i];
      if (g_hash_table_add(seen, target->name))
        add_seed(add_job(jobs, target, *file), seed);
    }
  }
  return true;
}

static void print_modules(GPtrArray *jobs) {
  for (unsigned i = 0; i < jobs->len; i++) {
    const struct job *job = jobs->pdata[i];
    LLVMModuleRef module = batch_module(job->batch);
    char *text = LLVMPrintModuleToString(module);
    printf("; Target: %s\n%s", job->batch.target->name, text);
    LLVMDisposeMessage(text);
    batch_module_free(module);
  }
}

/* Compiles an empty module, so that a bad path, flag or CPU is one error and not many mismatches.
 */
static bool check_compiler(const struct compiler *compiler, const struct target *target,
                           GError **error) {
  g_autoptr(GBytes) bitcode = batch_bitcode((struct batch){.target = target});
  struct llc_run run = llc_compile(compiler, target, NULL, bitcode);
  bool works = run.output && !strstr(run.log, "not a recognized");
  if (!works) {
    g_autofree char *command = llc_command_line(compiler, target);
    g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "cannot compile with `%s`:\n%s",
                command, g_strchomp(run.log));
  }
  llc_run_clear(&run);
  return works;
}

static bool check_setup(const struct options *options, GPtrArray *jobs, GError **error) {
  const struct comparison *comparison = &options->comparison;
  const struct compiler *compiler =
      comparison->stock_runs == STOCK_ONLY ? &comparison->stock : &comparison->ours;
  g_autoptr(GHashTable) cpus = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < jobs->len; i++) {
    const struct target *target = ((const struct job *)jobs->pdata[i])->batch.target;
    if (g_hash_table_add(cpus, target->cpu) && !check_compiler(compiler, target, error))
      return false;
  }
  return !options->rule_counts_path || g_file_set_contents(options->rule_counts_path, "", 0, error);
}

static void run_job(void *pointer, void *comparison) {
  struct job *job = pointer;
  compare_batch(comparison, job->batch, &job->findings, &job->error);
  g_async_queue_push(job->finished, job);
}

/* Reports appear in the order of the jobs, so the output does not depend on --jobs. */
static bool run_jobs(struct options *options, GPtrArray *jobs, struct findings *total,
                     GError **error) {
  GThreadPool *pool = g_thread_pool_new(run_job, &options->comparison, options->jobs, false, NULL);
  for (unsigned i = 0; i < jobs->len; i++)
    g_thread_pool_push(pool, jobs->pdata[i], NULL);
  for (unsigned i = 0; i < jobs->len && !*error; i++) {
    struct job *job = g_async_queue_pop(((struct job *)jobs->pdata[i])->finished);
    *error = g_steal_pointer(&job->error);
    fputs(job->findings.report->str, stdout);
    fflush(stdout);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
      total->verdicts[verdict] += job->findings.verdicts[verdict];
    rule_counts_merge(total->rule_counts, job->findings.rule_counts);
  }
  g_thread_pool_free(pool, true, true);
  return !*error;
}

static enum exit_status conclude(const struct options *options, const struct findings *total,
                                 GError **error) {
  print_summary(total->verdicts);
  g_autofree char *rule_counts = rule_counts_text(total->rule_counts);
  if (options->rule_counts_path &&
      !g_file_set_contents(options->rule_counts_path, rule_counts, -1, error))
    return EXIT_CANNOT_RUN;
  const unsigned *verdicts = total->verdicts;
  bool stock_is_tested = options->comparison.stock_runs == STOCK_ONLY;
  return verdicts[OURS_WRONG] || verdicts[BOTH_WRONG] || verdicts[INTERPRETER_ERROR] ||
                 (stock_is_tested && verdicts[STOCK_WRONG])
             ? EXIT_MISMATCH
             : EXIT_CLEAN;
}

static enum exit_status run(struct options *options, GError **error) {
  g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(job_free);
  plan_seeds(options, jobs);
  if (!plan_files(options, jobs, error))
    return EXIT_CANNOT_RUN;
  if (options->prints) {
    print_modules(jobs);
    return EXIT_CLEAN;
  }
  /* An llc that stops before it has read its input must not take this process with it. */
  signal(SIGPIPE, SIG_IGN);
  struct findings total = findings_new();
  enum exit_status status = EXIT_CANNOT_RUN;
  if (check_setup(options, jobs, error) && run_jobs(options, jobs, &total, error))
    status = conclude(options, &total, error);
  findings_free(&total);
  return status;
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "");
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllDisassemblers();
  LLVMInitializeNativeAsmPrinter();
  /* Each run allocates its registers afresh, which must not cost page faults. A large stack is
   * mostly untouched, so it is cheaper to map. */
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);

  struct options options;
  g_autoptr(GError) error = NULL;
  enum exit_status status =
      options_parse(&options, argc, argv, &error) ? run(&options, &error) : EXIT_CANNOT_RUN;
  if (error)
    fprintf(stderr, "gcn-fuzz: %s\n", error->message);
  options_free(&options);
  return status;
}
