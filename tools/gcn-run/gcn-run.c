/* gcn-run: executes one kernel or function of an object and prints registers and buffers.
 *
 *   llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj add.ll -o - |
 *     gcn-run --threads=4 --set v0=lane --set v1=10 --print v0
 */
#include "compare-command.h"
#include "launch.h"
#include "notation.h"
#include "run.h"
#include "syntax.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_FAULT = 1, EXIT_USAGE = 2, MAX_BUFFER_ELEMENTS = 1 << 24 };

struct options {
  char *cpu, *function;
  int threads, wave_size, lds_size;
  gint64 max_steps;
  gboolean flat_scratch, trace;
  char **buffers, **arguments, **settings, **prints, **files;
};

struct named_buffer {
  char *name;
  struct notation notation;
};

struct job {
  struct options options;
  struct gcn_object *object;
  struct machine *machine;
  GArray *buffers, *buffer_names; /* struct gcn_buffer and struct named_buffer, side by side. */
  GByteArray *arguments;
  char *error;
};

/* Values */

static int find_buffer(const struct job *job, const char *name) {
  for (unsigned i = 0; i < job->buffer_names->len; i++)
    if (strcmp(g_array_index(job->buffer_names, struct named_buffer, i).name, name) == 0)
      return (int)i;
  return -1;
}

/* Element `index` of a list, which repeats. `lane` is the index, and `@NAME` a buffer's address. */
static bool list_element(struct job *job, char **list, size_t index, struct notation notation,
                         struct value *value) {
  unsigned length = g_strv_length(list);
  const char *text = length ? list[index % length] : "";
  if (strcmp(text, "lane") == 0) {
    *value = known(notation.letter == 'f' ? float_to_bits((double)index, notation.bits) : index);
    return true;
  }
  if (text[0] != '@')
    return parse_value(text, notation, value, &job->error);
  int buffer = find_buffer(job, text + 1);
  if (buffer < 0 || notation.bits != 64)
    return set_error(&job->error, "%s needs a --buffer of that name, and 64 bits", text);
  *value = known(gcn_buffer_address(buffer));
  return true;
}

static bool append_element(struct job *job, GByteArray *bytes, char **list, size_t index,
                           struct notation notation) {
  struct value value = known(0);
  if (!list_element(job, list, index, notation, &value))
    return false;
  if (value.poison)
    return set_error(&job->error, "only a register can be set to poison");
  g_byte_array_append(bytes, (const uint8_t *)&value.bits, notation.bits / 8);
  return true;
}

/* Buffers and arguments */

/* NAME:TYPE[:COUNT][=VALUES] */
static bool add_buffer(struct job *job, const char *text) {
  g_auto(GStrv) sides = g_strsplit(text, "=", 2);
  g_auto(GStrv) fields = g_strsplit(*text ? sides[0] : "", ":", 3);
  if (g_strv_length(fields) < 2 || (!fields[2] && !sides[1]))
    return set_error(&job->error, "--buffer %s: expected NAME:TYPE[:COUNT][=VALUES]", text);
  struct operand operand;
  const char *after_register = parse_register(fields[0], &operand);
  if (find_buffer(job, fields[0]) >= 0 || (after_register && !*after_register))
    return set_error(&job->error, "--buffer %s: the name is taken", text);
  struct notation notation;
  if (!parse_notation(fields[1], &notation, &job->error))
    return false;
  g_auto(GStrv) list = g_strsplit(sides[1] ? sides[1] : "0", ",", -1);
  guint64 count = g_strv_length(list);
  if (fields[2] && !g_ascii_string_to_unsigned(fields[2], 10, 1, MAX_BUFFER_ELEMENTS, &count, NULL))
    return set_error(&job->error, "--buffer %s: the count must be 1 to %d", text,
                     MAX_BUFFER_ELEMENTS);

  g_autoptr(GByteArray) bytes = g_byte_array_new();
  for (size_t i = 0; i < count; i++)
    if (!append_element(job, bytes, list, i, notation))
      return false;
  struct gcn_buffer buffer;
  buffer.data = g_byte_array_steal(bytes, &buffer.size);
  struct named_buffer name = {g_strdup(fields[0]), notation};
  g_array_append_val(job->buffers, buffer);
  g_array_append_val(job->buffer_names, name);
  return true;
}

static void align_arguments(GByteArray *arguments, unsigned alignment) {
  const uint8_t padding = 0;
  while (arguments->len % alignment != 0)
    g_byte_array_append(arguments, &padding, 1);
}

/* @NAME or TYPE=VALUES. The elements of a vector follow each other, and align as a whole. */
static bool add_argument(struct job *job, const char *text) {
  g_autofree char *typed = g_strconcat(text[0] == '@' ? "u64=" : "", text, NULL);
  char *values = strchr(typed, '=');
  if (!values || !values[1])
    return set_error(&job->error, "--arg %s: expected @BUFFER or TYPE=VALUES", text);
  *values++ = '\0';
  struct notation notation;
  if (!parse_notation(typed, &notation, &job->error))
    return false;
  g_auto(GStrv) list = g_strsplit(values, ",", -1);
  unsigned alignment = 1U << g_bit_storage(g_strv_length(list) * notation.bits / 8 - 1);
  alignment = notation.bits == 8 && !list[1] ? 1 : alignment;
  align_arguments(job->arguments, alignment);
  for (size_t i = 0; list[i]; i++)
    if (!append_element(job, job->arguments, list, i, notation))
      return false;
  align_arguments(job->arguments, alignment);
  return true;
}

/* Registers */

struct register_view {
  struct operand operand;
  struct notation notation;
  int name_length;
};

/* REGISTER[:TYPE] */
static bool parse_view(struct job *job, const char *text, struct register_view *view) {
  *view = (struct register_view){0};
  const char *rest = parse_register(text, &view->operand);
  if (!rest || (*rest && *rest != ':') || view->operand.dwords > 2)
    return set_error(&job->error, "'%s' is no buffer, and no register of 32 or 64 bits", text);
  unsigned reg = view->operand.reg;
  bool is_scalar = view->operand.kind == OPERAND_SCALAR;
  bool is_mask = is_scalar && (reg == REG_VCC || reg == REG_EXEC);
  if (is_mask && job->machine->waves->size == 32)
    view->operand.dwords = 1;
  view->name_length = (int)(rest - text);
  view->notation = (struct notation){is_mask || g_str_has_prefix(text, "mode") ? 'x' : 'u',
                                     32 * view->operand.dwords};
  if (*rest && !parse_notation(rest + 1, &view->notation, &job->error))
    return false;
  if (view->notation.bits > 32 * view->operand.dwords)
    return set_error(&job->error, "%s: the type is wider than the register", text);
  return true;
}

/* REGISTER[:TYPE]=VALUES. A narrow type leaves the rest of the register as it is. */
static bool set_register(struct job *job, const char *text) {
  g_auto(GStrv) sides = g_strsplit(text, "=", 2);
  if (g_strv_length(sides) != 2)
    return set_error(&job->error, "--set %s: expected REGISTER[:TYPE]=VALUES", text);
  struct register_view view;
  if (!parse_view(job, sides[0], &view))
    return false;
  g_auto(GStrv) list = g_strsplit(sides[1], ",", -1);
  bool is_vector = view.operand.kind == OPERAND_VECTOR;
  if (!is_vector && g_strv_length(list) > 1)
    return set_error(&job->error, "--set %s: a scalar register takes one value", text);
  const struct machine *machine = job->machine;
  unsigned wave_size = machine->waves->size;
  for (unsigned thread = 0; thread < machine->wave_count * wave_size; thread++) {
    struct wave *wave = &machine->waves[thread / wave_size];
    unsigned lane = thread % wave_size;
    struct value value = known(0);
    if (!list_element(job, list, is_vector ? thread : 0, view.notation, &value))
      return false;
    bool is_scc = !is_vector && view.operand.reg == REG_SCC;
    if (is_scc && value.bits > 1)
      return set_error(&job->error, "--set %s: SCC is 0 or 1", text);
    value = value_insert(read_operand(wave, &view.operand, lane), value, 0,
                         is_scc ? 1 : view.notation.bits);
    write_operand(wave, &view.operand, lane, value);
  }
  return true;
}

/* Output */

static bool format_register(struct job *job, const char *text, GString *line) {
  struct register_view view;
  if (!parse_view(job, text, &view))
    return false;
  g_string_append_printf(line, "%.*s =", view.name_length, text);
  struct wave *waves = job->machine->waves;
  unsigned count = view.operand.kind == OPERAND_VECTOR ? job->options.threads : 1;
  for (unsigned thread = 0; thread < count; thread++) {
    g_string_append_c(line, ' ');
    append_value(line,
                 read_operand(&waves[thread / waves->size], &view.operand, thread % waves->size),
                 view.notation);
  }
  return true;
}

/* REGISTER[:TYPE] or BUFFER[:TYPE] */
static bool format_item(struct job *job, const char *text, GString *line) {
  g_autofree char *name = g_strndup(text, strcspn(text, ":"));
  int index = find_buffer(job, name);
  if (index < 0)
    return format_register(job, text, line);
  struct notation notation = g_array_index(job->buffer_names, struct named_buffer, index).notation;
  const char *type = strchr(text, ':');
  if (type && !parse_notation(type + 1, &notation, &job->error))
    return false;
  const struct gcn_buffer *buffer = &g_array_index(job->buffers, struct gcn_buffer, index);
  g_string_append_printf(line, "%s =", name);
  size_t size = notation.bits / 8;
  for (size_t at = 0; at + size <= buffer->size; at += size) {
    struct value value = known(0);
    memcpy(&value.bits, (const uint8_t *)buffer->data + at, size);
    g_string_append_c(line, ' ');
    append_value(line, value, notation);
  }
  return true;
}

static bool print_item(struct job *job, const char *text) {
  g_autoptr(GString) line = g_string_new(NULL);
  if (!format_item(job, text, line))
    return false;
  puts(line->str);
  return true;
}

/* The run */

static bool for_each(struct job *job, char **texts,
                     bool (*handle)(struct job *job, const char *text)) {
  for (; texts && *texts; texts++)
    if (!handle(job, *texts))
      return false;
  return true;
}

static bool parse_options(struct job *job, char **argv) {
  struct options *options = &job->options;
  const GOptionEntry entries[] = {
      {"mcpu", 0, 0, G_OPTION_ARG_STRING, &options->cpu, "Refuse an object for another CPU", "CPU"},
      {"function", 0, 0, G_OPTION_ARG_STRING, &options->function,
       "The kernel or function to run, if the object has several", "NAME"},
      {"threads", 0, 0, G_OPTION_ARG_INT, &options->threads, "Work-items (default 1)", "N"},
      {"buffer", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->buffers, "Add a global buffer",
       "NAME:TYPE[:COUNT][=VALUES]"},
      {"arg", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->arguments,
       "Add a kernel argument, or a function's argument on the stack", "@BUFFER|TYPE=VALUES"},
      {"set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->settings, "Set a register before the run",
       "REGISTER[:TYPE]=VALUES"},
      {"print", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->prints,
       "Print a register or buffer after the run", "NAME[:TYPE]"},
      {"lds", 0, 0, G_OPTION_ARG_INT, &options->lds_size, "A kernel's dynamic LDS (default 0)",
       "BYTES"},
      {"wave", 0, 0, G_OPTION_ARG_INT, &options->wave_size,
       "A function's wave size (default 32 from gfx10 on, else 64)", "32|64"},
      {"flat-scratch", 0, 0, G_OPTION_ARG_NONE, &options->flat_scratch,
       "The function was compiled with +enable-flat-scratch", NULL},
      {"max-steps", 0, 0, G_OPTION_ARG_INT64, &options->max_steps,
       "Instructions before the run counts as a hang (default 10000000)", "N"},
      {"trace", 0, 0, G_OPTION_ARG_NONE, &options->trace,
       "Show each instruction and what it changed, on standard error", NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files, NULL, "[OBJECT]"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_summary(
      context, "Executes a kernel or function of an AMDGPU object, which "
               "comes from standard input by default.\n"
               "To run two objects against each other, see gcn-run --compare --help.");
  g_option_context_add_main_entries(context, entries, NULL);
  g_auto(GStrv) words = g_strdupv(argv);
  g_autoptr(GError) failure = NULL;
  if (!g_option_context_parse_strv(context, &words, &failure))
    return set_error(&job->error, "%s", failure->message);
  if (options->files && options->files[1])
    return set_error(&job->error, "expected one object, but got '%s' too", options->files[1]);
  if (options->threads < 1 || options->max_steps < 0)
    return set_error(&job->error, "--threads and --max-steps must be positive");
  return options->lds_size >= 0 || set_error(&job->error, "--lds must be 0 or more");
}

static bool load_object(struct job *job) {
  char **files = job->options.files;
  const char *path = files && strcmp(files[0], "-") != 0 ? files[0] : "/dev/stdin";
  g_autofree char *bytes = NULL;
  size_t size;
  g_autoptr(GError) failure = NULL;
  if (!g_file_get_contents(path, &bytes, &size, &failure))
    return set_error(&job->error, "%s", failure->message);
  job->object = gcn_object_load(bytes, size, job->options.cpu, &job->error);
  return job->object;
}

/* Without --function: the only kernel or, where there is none, the only function. */
static bool choose_function(struct job *job) {
  if (job->options.function)
    return true;
  g_autoptr(GPtrArray) kernels = g_ptr_array_new();
  g_autoptr(GPtrArray) functions = g_ptr_array_new();
  GHashTableIter iterator;
  void *name, *symbol;
  g_hash_table_iter_init(&iterator, job->object->symbols);
  while (g_hash_table_iter_next(&iterator, &name, &symbol))
    if (((const struct symbol *)symbol)->is_function)
      g_ptr_array_add(is_kernel(job->object, name) ? kernels : functions, name);
  const GPtrArray *candidates = kernels->len ? kernels : functions;
  if (candidates->len != 1)
    return set_error(&job->error, "the object has %u %s; choose with --function", candidates->len,
                     kernels->len ? "kernels" : "functions");
  job->options.function = g_strdup(candidates->pdata[0]);
  return true;
}

static bool pass_on_stack(struct job *job) {
  align_arguments(job->arguments, 4);
  struct wave *wave = job->machine->waves;
  if (DEFAULT_STACK_POINTER + job->arguments->len > wave->scratch.size / wave->size)
    return set_error(&job->error, "the arguments do not fit on the stack");
  for (unsigned at = 0; at < job->arguments->len; at += 4) {
    struct dword dword = {0};
    memcpy(&dword.bits, job->arguments->data + at, 4);
    for (unsigned lane = 0; lane < wave->size; lane++)
      write_private(wave, lane, DEFAULT_STACK_POINTER + at, dword);
  }
  return true;
}

static bool launch(struct job *job) {
  const struct options *options = &job->options;
  struct launch launch = {
      .name = options->function,
      .grid = single_group(options->threads),
      .buffers = (const struct gcn_buffer *)job->buffers->data,
      .buffer_count = job->buffers->len,
      .max_steps = options->max_steps,
      .wave_size = options->wave_size,
      .flat_scratch = options->flat_scratch,
      .stack_pointer = DEFAULT_STACK_POINTER,
  };
  if (!is_kernel(job->object, options->function)) {
    job->machine = launch_function(job->object, &launch, &job->error);
    return job->machine && pass_on_stack(job);
  }
  launch.dynamic_lds_size = options->lds_size;
  launch.kernarg = job->arguments->data;
  launch.kernarg_size = job->arguments->len;
  job->machine = launch_kernel(job->object, &launch, &job->error);
  return job->machine;
}

static int run(struct job *job, char **argv) {
  const struct options *options = &job->options;
  if (!parse_options(job, argv) || !load_object(job) || !choose_function(job) ||
      !for_each(job, options->buffers, add_buffer) ||
      !for_each(job, options->arguments, add_argument) || !launch(job) ||
      !for_each(job, options->settings, set_register))
    return EXIT_USAGE;
  job->machine->trace = options->trace ? stderr : NULL;
  if (!machine_run(job->machine, &job->error))
    return EXIT_FAULT;
  return for_each(job, options->prints, print_item) ? EXIT_SUCCESS : EXIT_USAGE;
}

int main(G_GNUC_UNUSED int argc, char **argv) {
  setlocale(LC_CTYPE, "");
  if (g_strv_contains((const char *const *)argv, "--compare"))
    return compare_command(argv);
  /* Static, so that what it holds stays reachable to the end and leak checkers stay quiet. */
  static struct job job = {.options.threads = 1};
  job.buffers = g_array_new(false, false, sizeof(struct gcn_buffer));
  job.buffer_names = g_array_new(false, false, sizeof(struct named_buffer));
  job.arguments = g_byte_array_new();
  int status = run(&job, argv);
  if (status != EXIT_SUCCESS)
    fprintf(stderr, "gcn-run: error: %s\n", job.error);
  return status;
}
