/* One side's version of the function under test, and which of its instructions have run. */
#ifndef GCN_COMPARE_SUBJECT_H
#define GCN_COMPARE_SUBJECT_H

#include "build.h"

enum reach { NO_INSTRUCTION, NOT_COVERED, COVERED };

struct subject {
  struct build *build;
  const char *name;
  const struct interface *interface;
  const json_t *metadata; /* Of a kernel. */
  uint64_t address, size;
  unsigned wave_size;
  uint8_t *reach; /* An enum reach for each dword. */
  unsigned instructions, covered;
};

struct subject subject_new(struct build *build, const char *name,
                           const struct interface *interface);
void subject_clear(struct subject *subject);

/* Counts the instructions at these addresses as covered. Returns how many were not before. */
unsigned cover(struct subject *subject, const GArray *addresses);

static inline bool is_uncovered(const struct subject *subject, uint64_t address) {
  uint64_t offset = address - subject->address;
  return offset < subject->size && subject->reach[offset / 4] == NOT_COVERED;
}

#endif
