#include "input/collect.h"

#include "base/text.h"
#include "input/database.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define OTHER_KINDS "assembly, a code object or a HIP library"

struct collection {
  GPtrArray *inputs;
  GHashTable *seen; /* inodes, so that links neither count a file twice nor lead in a circle */
  bool for_one_side;
  struct comparison *comparison;
};

/* A broken link counts as new, so that it is reported as a failed input. */
static bool is_new(GHashTable *seen, const char *path) {
  struct stat status;
  return stat(path, &status) != 0 ||
         g_hash_table_add(
             seen, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
}

static GHashTable *new_string_table(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void walk_folder(const char *folder, GHashTable *seen, GPtrArray *files) {
  if (!is_new(seen, folder))
    return;
  GError *error = NULL;
  g_autoptr(GDir) dir = g_dir_open(folder, 0, &error);
  if (!dir)
    usage_error("%s", error->message);
  g_autoptr(GPtrArray) paths = strings_new();
  for (const char *name; (name = g_dir_read_name(dir));)
    if (name[0] != '.')
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, strings_compare);

  for (unsigned i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
      walk_folder(path, seen, files);
    else if (input_kind_by_suffix(path) != INPUT_UNKNOWN)
      g_ptr_array_add(files, g_strdup(path));
  }
}

/* Returns null for a file that is there already. */
static struct input *add_file(struct collection *collection, const char *path,
                              enum input_kind kind) {
  if (!is_new(collection->seen, path))
    return NULL;
  /* The tools would read a leading dash as an option, and a leading @ as a file of options. */
  g_autofree char *harmless = g_strconcat(strchr("-@", path[0]) ? "./" : "", path, NULL);
  struct input *input = input_new(harmless, kind);
  g_ptr_array_add(collection->inputs, input);
  return input;
}

enum stage { STAGE_SOURCE, STAGE_ASSEMBLY, STAGE_BINARY };

static enum stage stage_of(const char *path) {
  enum input_kind kind = input_kind_by_suffix(path);
  return kind == INPUT_BINARY     ? STAGE_BINARY
         : kind == INPUT_ASSEMBLY ? STAGE_ASSEMBLY
                                  : STAGE_SOURCE;
}

static char *stem_of(const char *path) {
  return g_strndup(path, strrchr(path, '.') - path);
}

static void add_folder(struct collection *collection, const char *folder) {
  g_autoptr(GPtrArray) files = strings_new();
  g_autoptr(GHashTable) folders = new_string_table();
  walk_folder(folder, folders, files);
  if (files->len == 0)
    usage_error("no .ll, .bc, .cl or .hip file in the folder %s, nor " OTHER_KINDS, folder);

  bool has_sources = false;
  g_autoptr(GHashTable) last_stages = new_string_table();
  for (unsigned i = 0; i < files->len; i++) {
    char *stem = stem_of(files->pdata[i]);
    unsigned stage = stage_of(files->pdata[i]);
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(last_stages, stem));
    g_hash_table_insert(last_stages, stem, GUINT_TO_POINTER(MAX(stage, known)));
    has_sources |= stage == STAGE_SOURCE;
  }
  bool takes_sources = has_sources && !collection->for_one_side;
  for (unsigned i = 0; i < files->len; i++) {
    const char *path = files->pdata[i];
    g_autofree char *stem = stem_of(path);
    unsigned last = GPOINTER_TO_UINT(g_hash_table_lookup(last_stages, stem));
    if (stage_of(path) != (takes_sources ? STAGE_SOURCE : last)) {
      comparison_note(collection->comparison,
                      takes_sources
                          ? "In %s, the assembly and objects are left out, as it has sources."
                          : "In %s, of files that differ only in their suffix, the last "
                            "stage counts: an object, or else assembly.",
                      folder);
      continue;
    }
    struct input *input = add_file(collection, path, input_kind_by_suffix(path));
    if (input) {
      const char *below = path + (g_str_has_prefix(path, folder) ? strlen(folder) : 0);
      g_free(input->relative);
      input->relative = g_strdup(below + strspn(below, "/"));
    }
  }
}

static void add_named_file(struct collection *collection, const char *path) {
  enum input_kind kind = input_kind_of(path);
  if (kind == INPUT_UNKNOWN)
    usage_error("%s is not a .ll, .bc, .cl or .hip file, nor " OTHER_KINDS, path);
  if (kind == INPUT_REPORT)
    usage_error("%s cannot be mixed with other inputs; compare a saved report by --a-from", path);
  if (kind == INPUT_DATABASE) {
    if (is_new(collection->seen, path))
      database_add_inputs(collection->inputs, path, collection->comparison);
    return;
  }
  struct input *input = add_file(collection, path, kind);
  if (input)
    input->is_named = true;
}

GPtrArray *collect_inputs(char **paths, bool for_one_side, struct comparison *comparison) {
  if (!paths)
    usage_error("name at least one file or folder (see --help)");
  g_autoptr(GHashTable) seen = new_string_table();
  struct collection collection = {inputs_new(), seen, for_one_side, comparison};
  for (; *paths; paths++) {
    struct stat status;
    if (stat(*paths, &status) != 0)
      usage_error("cannot read %s: %s", *paths, g_strerror(errno));
    if (S_ISDIR(status.st_mode))
      add_folder(&collection, *paths);
    else
      add_named_file(&collection, *paths);
  }
  return collection.inputs;
}
