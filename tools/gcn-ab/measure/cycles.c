#include "measure/cycles.h"

#include "base/command.h"
#include "base/process.h"
#include "base/text.h"
#include "measure/listing.h"

#include <jansson.h>

/* The difference between two runs leaves out the filling and draining of the pipelines. */
enum { FEW_ITERATIONS = 4, MANY_ITERATIONS = 12 };

/* Pieces of code for llvm-mca, each named by its index. */
struct regions {
  const struct target *target;
  bool wave64;
  GString *text;
  GPtrArray *figures; /* of the function or loop that each is */
};

static struct regions regions_new(const struct target *target, bool wave64) {
  return (struct regions){target, wave64, g_string_new(NULL), g_ptr_array_new()};
}

static void regions_clear(struct regions *regions) {
  g_string_free(regions->text, true);
  g_ptr_array_unref(regions->figures);
}

static void add_region(struct regions *regions, const char *listing, int64_t *figures) {
  g_string_append_printf(regions->text, "; LLVM-MCA-BEGIN %u\n", regions->figures->len);
  g_ptr_array_add(regions->figures, figures);
  g_autoptr(GPtrArray) lines = text_lines(listing);
  /* Labels repeat from one function to the next, and llvm-mca does not follow them. */
  for (unsigned i = 0; i < lines->len; i++)
    if (*(char *)lines->pdata[i] == ' ')
      g_string_append_printf(regions->text, "%s\n", (char *)lines->pdata[i]);
  /* The operand parser looks ahead, and would act twice on a marker right after an instruction. */
  g_string_append(regions->text, ".text\n.text\n; LLVM-MCA-END\n");
}

/* Code with an instruction that llvm-mca skips gets no estimate, since it would be too low. */
static void read_region(const struct regions *regions, json_t *region, int iterations) {
  const char *name;
  json_int_t cycles, instructions;
  guint64 index;
  if (json_unpack(region, "{s:s, s:{s:I, s:I}}", "Name", &name, "SummaryView", "TotalCycles",
                  &cycles, "Instructions", &instructions) != 0 ||
      !g_ascii_string_to_unsigned(name, 10, 0, regions->figures->len - 1, &index, NULL))
    return;
  int64_t *figures = regions->figures->pdata[index];
  if (instructions != figures[FIGURE_INSTRUCTIONS] * iterations)
    return;
  int64_t span = MANY_ITERATIONS - FEW_ITERATIONS;
  figures[FIGURE_CYCLES] =
      iterations == MANY_ITERATIONS ? (cycles - figures[FIGURE_CYCLES] + span / 2) / span : cycles;
}

static struct failure *simulate(const struct regions *regions, int iterations) {
  if (regions->figures->len == 0)
    return NULL;
  g_autoptr(GPtrArray) command =
      command_new(CYCLES_PROGRAM, "-mtriple=" DEFAULT_TRIPLE, "-json", "-all-views=false",
                  "-summary-view", "-skip-unsupported-instructions=any", NULL);
  g_ptr_array_add(command, g_strdup_printf("-iterations=%d", iterations));
  command_add_joined(command, "-mcpu=", regions->target->cpu);
  if (regions->wave64)
    command_add(command, "-mattr=+wavefrontsize64", NULL);
  g_autoptr(GBytes) text = g_bytes_new_static(regions->text->str, regions->text->len);
  SCOPED_PROCESS process = {.input = text};
  if (!process_run(&process, command))
    return process_failure(&process, CYCLES_PROGRAM, NULL);

  json_error_t error;
  json_auto_t *report = json_loads(process_text(process.output), 0, &error);
  if (!report)
    return failure_refusal("cannot read llvm-mca's output: %s", error.text);
  size_t i;
  json_t *region;
  json_array_foreach(json_object_get(report, "CodeRegions"), i, region) {
    read_region(regions, region, iterations);
  }
  return NULL;
}

static void sum_loops(struct function *function) {
  int64_t sum = function->figures[FIGURE_LOOP_SLOTS] == NOT_MEASURED ? NOT_MEASURED : 0;
  for (unsigned i = 0; i < function->loops->len && sum != NOT_MEASURED; i++) {
    const struct loop *loop = function->loops->pdata[i];
    int64_t cycles = loop->figures[FIGURE_CYCLES];
    if (loop->depth == 1)
      sum = cycles == NOT_MEASURED ? NOT_MEASURED : sum + cycles;
  }
  function->figures[FIGURE_LOOP_CYCLES] = sum;
}

struct failure *cycles_estimate(GPtrArray *functions, const struct target *target, bool wave64) {
  struct regions whole = regions_new(target, wave64), loops = regions_new(target, wave64);
  for (unsigned i = 0; i < functions->len; i++) {
    struct function *function = functions->pdata[i];
    if (function->figures[FIGURE_INSTRUCTIONS] != NOT_MEASURED)
      add_region(&whole, function->listing, function->figures);
    g_autoptr(GPtrArray) lines = function->loops->len ? text_lines(function->listing) : NULL;
    for (unsigned j = 0; j < function->loops->len; j++) {
      struct loop *loop = function->loops->pdata[j];
      g_autofree char *listing = listing_of_loop(lines, loop);
      add_region(&loops, listing, loop->figures);
    }
  }
  struct failure *failure = simulate(&whole, 1);
  failure = failure ? failure : simulate(&loops, FEW_ITERATIONS);
  failure = failure ? failure : simulate(&loops, MANY_ITERATIONS);
  for (unsigned i = 0; i < loops.figures->len && failure; i++)
    ((int64_t *)loops.figures->pdata[i])[FIGURE_CYCLES] = NOT_MEASURED;
  for (unsigned i = 0; i < functions->len; i++)
    sum_loops(functions->pdata[i]);
  regions_clear(&whole);
  regions_clear(&loops);
  return failure;
}
