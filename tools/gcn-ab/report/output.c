#include "report/output.h"

#include "base/text.h"
#include "input/input.h"
#include "report/html.h"
#include "report/json.h"
#include "report/markdown.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORGOTTEN_NAME "; is the report's own name missing?"

static bool is_stdout(const char *path) {
  return g_strcmp0(path, "-") == 0;
}

bool output_takes_stdout(const struct options *options) {
  for (int format = 0; format < FORMAT_COUNT; format++)
    if (is_stdout(options->report_paths[format]))
      return true;
  return false;
}

/* A device, a pipe or an open descriptor cannot be replaced by another file. */
static bool is_stream(const char *path) {
  struct stat status;
  return is_stdout(path) || g_str_has_prefix(path, "/dev/fd/") ||
         g_str_has_prefix(path, "/dev/std") ||
         (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* A link stays, and the file behind it is replaced. */
static char *resolved(const char *path) {
  char *real = realpath(path, NULL);
  return real ? real : g_canonicalize_filename(path, NULL);
}

static _Noreturn void cannot_write(const char *path, const char *cause) {
  usage_error("cannot write %s: %s", path, cause);
}

static bool contains(GBytes *file, const char *text) {
  size_t size;
  const char *bytes = g_bytes_get_data(file, &size);
  return size && memmem(bytes, size, text, strlen(text));
}

/* FORMAT_COUNT if the file is no report. */
static enum format format_of(GBytes *file) {
  if (bytes_have_prefix(file, MARKDOWN_MARKER))
    return FORMAT_MARKDOWN;
  if (!contains(file, "\"format\": \"gcn-ab\"") && !contains(file, "\"format\":\"gcn-ab\""))
    return FORMAT_COUNT;
  return bytes_have_prefix(file, "{")    ? FORMAT_JSON
         : bytes_have_prefix(file, "<!") ? FORMAT_HTML
                                         : FORMAT_COUNT;
}

/* After `--html *.ll` or `--json shard-*.json`, the shell has put an input in the name's place. */
static void check_replacing(const char *path, enum format format, bool shows_saved) {
  char *error = NULL;
  g_autoptr(GBytes) file = file_read(path, &error);
  if (!file)
    cannot_write(path, error);
  enum format earlier = format_of(file);
  enum input_kind kind = input_kind_of(path);
  if (earlier == FORMAT_COUNT && kind != INPUT_UNKNOWN && kind != INPUT_REPORT)
    usage_error("the report %s would overwrite an input or source file" FORGOTTEN_NAME, path);
  if (earlier == FORMAT_COUNT && g_bytes_get_size(file))
    usage_error("the report %s would overwrite a file that is no report of gcn-ab" FORGOTTEN_NAME,
                path);
  if (earlier == FORMAT_JSON && format != FORMAT_JSON && g_str_has_suffix(path, ".json"))
    usage_error("the report %s would overwrite a JSON report with another format" FORGOTTEN_NAME,
                path);
  if (earlier == FORMAT_JSON && shows_saved && contains(file, "\"shard\": {"))
    usage_error("the report %s would overwrite a shard" FORGOTTEN_NAME, path);
}

static void check_path(const char *path, enum format format, bool shows_saved) {
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    cannot_write(path, g_strerror(EISDIR));
  bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
  if (exists)
    check_replacing(path, format, shows_saved);
  g_autofree char *real = resolved(path);
  g_autofree char *folder = g_path_get_dirname(real);
  if (access(folder, W_OK | X_OK) != 0 || (exists && access(real, W_OK) != 0))
    cannot_write(path, g_strerror(errno));
}

void output_check_paths(const struct options *options, bool shows_saved) {
  g_autoptr(GPtrArray) taken = strings_new();
  for (int format = 0; format < FORMAT_COUNT; format++) {
    const char *path = options->report_paths[format];
    if (!path || is_stream(path))
      continue;
    check_path(path, format, shows_saved);
    char *real = resolved(path);
    if (strings_contain(taken, real))
      usage_error("two reports would be written to %s", path);
    g_ptr_array_add(taken, real);
  }
}

static void write_stream(const char *path, const char *text) {
  FILE *file = is_stdout(path) ? stdout : fopen(path, "a");
  if (!file || fputs(text, file) < 0 || (file != stdout && fclose(file) != 0))
    cannot_write(path, g_strerror(errno));
}

static void write_file(const char *path, const char *text) {
  g_autofree char *real = resolved(path);
  struct stat status;
  int mode = stat(real, &status) == 0 ? (int)(status.st_mode & ACCESSPERMS) : DEFFILEMODE;
  GError *error = NULL;
  if (!g_file_set_contents_full(real, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, mode, &error))
    cannot_write(path, error->message);
}

void output_write_reports(const struct summary *summary, const struct options *options) {
  for (int format = 0; format < FORMAT_COUNT; format++) {
    const char *path = options->report_paths[format];
    if (!path)
      continue;
    g_autofree char *report = format == FORMAT_JSON   ? json_report(summary, false)
                              : format == FORMAT_HTML ? html_page(summary)
                                                      : markdown_report(summary, options->top);
    g_autofree char *text = g_strconcat(report, "\n", NULL);
    if (is_stream(path))
      write_stream(path, text);
    else
      write_file(path, text);
  }
}
