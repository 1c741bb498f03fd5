/* lld makes the key from the text of its -mllvm arguments. That covers the plugin's path and its
 * options, but neither GCN_OPTIONS nor an upgrade at the same path, and LLVM has no call that adds
 * to the key. lld reads the text only after it has parsed every option, though. So clang.cfg passes
 * -gcn-cache-key=0000000000000000, and we write a hash of the two over those digits. */
#include "plugin/cache-key.h"
#include "plugin/host-checks.h"
#include "plugin/messages.h"
#include "shim/host.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_DIGITS = 16 };

/* FNV-1a. */
static const uint64_t empty_hash = 0xcbf29ce484222325;

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3;
  return hash;
}

static uint64_t hash_file(uint64_t hash, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file)
    refuse("-gcn-cache-key cannot read %s: %s", path, strerror(errno));
  char bytes[BUFSIZ];
  while (!feof(file) && !ferror(file))
    hash = hash_bytes(hash, bytes, fread(bytes, 1, sizeof bytes, file));
  fclose(file);
  return hash;
}

static char *key; /* the digits in lld's argument */
static const char **libraries;
static size_t library_count;

static void write_key(void) {
  uint64_t hash = hash_file(empty_hash, plugin_path());
  for (size_t i = 0; i < library_count; i++)
    hash = hash_file(hash, libraries[i]);
  const char *environment = getenv("GCN_OPTIONS");
  if (environment)
    hash = hash_bytes(hash, environment, strlen(environment));
  snprintf(key, KEY_DIGITS + 1, "%0*" PRIx64, KEY_DIGITS, hash);
}

static void fill_in_key(const char *digits) {
  if (strlen(digits) != KEY_DIGITS)
    refuse("-gcn-cache-key takes %d digits, not '%s'", KEY_DIGITS, digits);
  key = (char *)digits;
  write_key();
}

void add_to_cache_key(const char *library) {
  libraries = resized(libraries, library_count + 1, sizeof *libraries);
  libraries[library_count++] = library;
  if (key)
    write_key();
}

void add_cache_key_option(void) {
  MIRAddOption("gcn-cache-key", "16 digits",
               "For lld: put the plugin's file and GCN_OPTIONS in the ThinLTO cache's key",
               fill_in_key);
}
