#include "plugin/messages.h"
#include "shim/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print(const char *kind, const char *format, va_list args) {
  fprintf(stderr, "gcnpasses: %s: ", kind);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
}

/* exit() would run LLVM's destructors under the feet of lld's other threads. */
void refuse(const char *format, ...) {
  va_list args;
  va_start(args, format);
  print("error", format, args);
  va_end(args);
  MIRRemoveUnfinishedFiles();
  fflush(NULL);
  _Exit(1);
}

void give_warning(const char *format, ...) {
  va_list args;
  va_start(args, format);
  print("warning", format, args);
  va_end(args);
}

void *resized(void *list, size_t count, size_t size) {
  void *items = realloc(list, count * size);
  if (!items)
    refuse("out of memory");
  return items;
}

void append(char **text, const char *format, ...) {
  va_list args;
  va_start(args, format);
  size_t added = vsnprintf(NULL, 0, format, args);
  va_end(args);

  size_t length = *text ? strlen(*text) : 0;
  *text = resized(*text, length + added + 1, 1);
  va_start(args, format);
  vsnprintf(*text + length, added + 1, format, args);
  va_end(args);
}
