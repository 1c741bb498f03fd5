#include "cycles.h"

#include "command.h"
#include "process.h"

#include <jansson.h>

/* One region for each function, named by its index. */
static GBytes *regions_of(const GPtrArray *functions) {
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < functions->len; i++) {
    const struct function *function = functions->pdata[i];
    g_string_append_printf(text, "; LLVM-MCA-BEGIN %u\n", i);
    g_auto(GStrv) lines = g_strsplit(function->listing, "\n", -1);
    /* Labels repeat from one function to the next, and llvm-mca does not follow them. */
    for (char **line = lines; *line; line++)
      if (**line == ' ')
        g_string_append_printf(text, "%s\n", *line);
    /* The operand parser looks ahead, and would act twice on a marker right after an instruction.
     */
    g_string_append(text, ".text\n.text\n; LLVM-MCA-END\n");
  }
  return g_string_free_to_bytes(text);
}

/* A function with an instruction that llvm-mca skips gets no estimate, since it would be too low.
 */
static void read_region(GPtrArray *functions, json_t *region) {
  const char *name;
  json_int_t cycles, instructions;
  guint64 index;
  if (json_unpack(region, "{s:s, s:{s:I, s:I}}", "Name", &name, "SummaryView", "TotalCycles",
                  &cycles, "Instructions", &instructions) != 0 ||
      !g_ascii_string_to_unsigned(name, 10, 0, functions->len - 1, &index, NULL))
    return;
  struct function *function = functions->pdata[index];
  if (instructions == function->figures[FIGURE_INSTRUCTIONS])
    function->figures[FIGURE_CYCLES] = cycles;
}

struct failure *cycles_estimate(GPtrArray *functions, const char *cpu, bool wave64) {
  if (functions->len == 0)
    return NULL;
  g_autoptr(GPtrArray) command =
      command_new(CYCLES_PROGRAM, "-mtriple=" DEFAULT_TRIPLE, "-iterations=1", "-json",
                  "-all-views=false", "-summary-view", "-skip-unsupported-instructions=any", NULL);
  command_add_joined(command, "-mcpu=", cpu);
  if (wave64)
    command_add(command, "-mattr=+wavefrontsize64", NULL);
  g_autoptr(GBytes) regions = regions_of(functions);
  SCOPED_PROCESS process = {.input = regions};
  if (!process_run(&process, command))
    return process_failure(&process, CYCLES_PROGRAM, NULL);

  json_error_t error;
  json_auto_t *report = json_loads(process_text(process.output), 0, &error);
  if (!report)
    return failure_new("error", g_strconcat("cannot read llvm-mca's output: ", error.text, NULL),
                       NULL);
  size_t i;
  json_t *region;
  json_array_foreach(json_object_get(report, "CodeRegions"), i, region) {
    read_region(functions, region);
  }
  return NULL;
}
