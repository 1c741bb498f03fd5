#include "core/analysis/memory.h"

#include <stdlib.h>
#include <string.h>

struct allocation {
  struct allocation *next;
  max_align_t items[];
};

void start_pass_memory(struct function *fn, struct chunk *first) {
  fn->spare = first->items;
  fn->spare_count = CHUNK_ITEMS;
}

void *raw_memory(struct function *fn, size_t bytes) {
  size_t items = (bytes + sizeof(max_align_t) - 1) / sizeof(max_align_t);
  if (fn->spare_count < items) {
    fn->spare_count = items > CHUNK_ITEMS ? items : CHUNK_ITEMS;
    struct allocation *allocation =
        malloc(sizeof *allocation + fn->spare_count * sizeof(max_align_t));
    if (!allocation)
      abort();
    allocation->next = fn->allocations;
    fn->allocations = allocation;
    fn->spare = allocation->items;
  }
  fn->spare_count -= items;
  return fn->spare + fn->spare_count;
}

void *pass_memory(struct function *fn, size_t count, size_t size) {
  return memset(raw_memory(fn, count * size), 0, count * size);
}

void *with_room(struct function *fn, void *list, size_t count, size_t size) {
  enum { LEAST = 8 };
  if (!list)
    return pass_memory(fn, LEAST, size);
  bool is_full = count >= LEAST && !(count & (count - 1));
  return is_full ? memcpy(pass_memory(fn, 2 * count, size), list, count * size) : list;
}

void release_pass_memory(struct function *fn) {
  for (struct allocation *next; fn->allocations; fn->allocations = next) {
    next = fn->allocations->next;
    free(fn->allocations);
  }
}

/* ---- Notes, in a hash table that is at most half full ---- */

struct notes {
  size_t count, capacity;
  struct note **table;
};

static struct note **entry_for(const struct notes *notes, MIRInstrRef ref) {
  size_t i = (uintptr_t)ref * UINT64_C(0x9e3779b97f4a7c15) >> 32;
  while (notes->table[i &= notes->capacity - 1] && notes->table[i]->ref != ref)
    i++;
  return &notes->table[i];
}

struct note *find_note(const struct function *fn, MIRInstrRef ref) {
  return fn->notes ? *entry_for(fn->notes, ref) : NULL;
}

struct note *note_of_instr(struct function *fn, MIRInstrRef ref) {
  struct notes *notes = fn->notes = fn->notes ? fn->notes : NEW(fn, struct notes, 1);
  if (2 * notes->count >= notes->capacity) {
    struct notes old = *notes;
    notes->capacity = old.capacity ? 4 * old.capacity : 64;
    notes->table = NEW(fn, struct note *, notes->capacity);
    for (size_t i = 0; i < old.capacity; i++)
      if (old.table[i])
        *entry_for(notes, old.table[i]->ref) = old.table[i];
  }
  struct note **entry = entry_for(notes, ref);
  if (!*entry) {
    notes->count++;
    *entry = NEW(fn, struct note, 1);
    (*entry)->ref = ref;
  }
  return *entry;
}
