/* The hooks through which a launcher watches a run and stands in for the rest of the device. */
#ifndef GCN_INTERP_OBSERVER_H
#define GCN_INTERP_OBSERVER_H

#include "value.h"

struct instr;
struct wave;

enum memory_kind { MEMORY_GLOBAL, MEMORY_LDS, MEMORY_SCRATCH };

/* A launcher embeds this at the start of its own state. Any hook may be NULL. */
struct observer {
  /* Before each instruction. */
  void (*step)(struct wave *wave, const struct instr *instr);
  /* Before each lane's access. A scratch address is the lane's own, before swizzling. */
  void (*access)(struct wave *wave, unsigned lane, enum memory_kind memory, uint64_t address,
                 unsigned bytes, bool is_store);
  /* One dword of an effect that is no store to memory, such as an export. `channel` must outlive
   * the run. `key` tells the channel's places apart. */
  void (*output)(struct wave *wave, unsigned lane, const char *channel, uint64_t key,
                 struct value value);
  /* These two replace the machine's regions as global memory. */
  struct value (*load)(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes);
  void (*store)(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes,
                struct value value);
  /* Does the work of a function that the object does not define, and sets the wave's pc. */
  void (*call)(struct wave *wave, const char *name);
};

#endif
