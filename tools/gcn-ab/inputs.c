#include "inputs.h"

#include "options.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

struct collection {
  GPtrArray *files;
  GHashTable *seen; /* inodes, so that links neither count a file twice nor lead in a circle */
};

enum language input_language(const char *path) {
  const char *suffix = strrchr(path, '.');
  if (!suffix)
    return LANGUAGE_UNKNOWN;
  if (!g_ascii_strcasecmp(suffix, ".ll") || !g_ascii_strcasecmp(suffix, ".bc"))
    return LANGUAGE_IR;
  if (!g_ascii_strcasecmp(suffix, ".cl"))
    return LANGUAGE_OPENCL;
  return g_ascii_strcasecmp(suffix, ".hip") ? LANGUAGE_UNKNOWN : LANGUAGE_HIP;
}

/* A broken link counts as new, so that it is reported as a failed input. */
static bool is_new(GHashTable *seen, const char *path) {
  struct stat status;
  return stat(path, &status) != 0 ||
         g_hash_table_add(
             seen, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino));
}

static GHashTable *new_seen_set(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static int compare_paths(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

static void walk_folder(const char *folder, struct collection *found) {
  if (!is_new(found->seen, folder))
    return;
  GError *error = NULL;
  g_autoptr(GDir) dir = g_dir_open(folder, 0, &error);
  if (!dir)
    usage_error("%s", error->message);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (const char *name; (name = g_dir_read_name(dir));)
    if (name[0] != '.')
      g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, compare_paths);

  for (unsigned i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
      walk_folder(path, found);
    else if (input_language(path) != LANGUAGE_UNKNOWN)
      g_ptr_array_add(found->files, g_strdup(path));
  }
}

static void add_file(struct collection *inputs, const char *path) {
  /* The tools would read a leading dash as an option, and a leading @ as a file of options. */
  if (is_new(inputs->seen, path))
    g_ptr_array_add(inputs->files, g_strconcat(strchr("-@", path[0]) ? "./" : "", path, NULL));
}

static void add_folder(struct collection *inputs, const char *folder) {
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) folders = new_seen_set();
  walk_folder(folder, &(struct collection){files, folders});
  if (files->len == 0)
    usage_error("no .ll, .bc, .cl or .hip file in the folder %s", folder);
  for (unsigned i = 0; i < files->len; i++)
    add_file(inputs, files->pdata[i]);
}

GPtrArray *inputs_collect(char **paths) {
  if (!paths)
    usage_error("name at least one file or folder (see --help)");
  g_autoptr(GHashTable) seen = new_seen_set();
  struct collection inputs = {g_ptr_array_new_with_free_func(g_free), seen};
  for (; *paths; paths++) {
    struct stat status;
    if (stat(*paths, &status) != 0)
      usage_error("cannot read %s: %s", *paths, g_strerror(errno));
    if (S_ISDIR(status.st_mode))
      add_folder(&inputs, *paths);
    else if (input_language(*paths) == LANGUAGE_UNKNOWN)
      usage_error("%s is not a .ll, .bc, .cl or .hip file", *paths);
    else
      add_file(&inputs, *paths);
  }
  return inputs.files;
}
