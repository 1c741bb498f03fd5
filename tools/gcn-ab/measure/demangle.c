#include "measure/demangle.h"

#include "base/command.h"
#include "base/process.h"
#include "base/text.h"
#include "config.h"

#include <string.h>

void demangle_pairs(GPtrArray *pairs) {
  g_autoptr(GPtrArray) mangled = g_ptr_array_new();
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < pairs->len; i++) {
    struct pair *pair = pairs->pdata[i];
    if (!g_str_has_prefix(pair->name, "_Z") || strchr(pair->name, '\n'))
      continue;
    g_string_append_printf(text, "%s\n", pair->name);
    g_ptr_array_add(mangled, pair);
  }
  g_autoptr(GBytes) names = g_string_free_to_bytes(text);
  g_autoptr(GPtrArray) command = command_new(GCN_LLVM_BINDIR "/llvm-cxxfilt", NULL);
  SCOPED_PROCESS filter = {.input = names};
  if (mangled->len == 0 || !process_run(&filter, command))
    return;
  g_autoptr(GPtrArray) lines = text_lines(process_text(filter.output));
  for (unsigned i = 0; i < MIN(mangled->len, lines->len); i++) {
    struct pair *pair = mangled->pdata[i];
    if (!g_str_equal(lines->pdata[i], pair->name))
      pair->demangled = g_steal_pointer(&lines->pdata[i]);
  }
}
