/* Where each lane of a load, store or atomic goes. */
#ifndef GCN_INTERP_ADDRESS_H
#define GCN_INTERP_ADDRESS_H

#include "machine.h"

/* What all lanes share. */
struct addressing {
  const struct access *access;
  uint64_t base;
  uint32_t scalar_offset;
  uint32_t descriptor[4];
};

/* Where one lane's access begins. */
struct place {
  enum memory_kind memory;
  unsigned lane;
  uint64_t address;      /* For scratch, the wave's base, */
  uint32_t offset;       /* and the offset before swizzling. */
  unsigned interleaving; /* The number of lanes whose dwords alternate. */
  unsigned bytes;        /* As many as lie within a buffer descriptor's range. */
};

void begin_addressing(struct wave *wave, const struct access *access,
                      struct addressing *addressing);
/* `element` chooses between the two addresses of an LDS instruction that has two. */
struct place locate(struct wave *wave, const struct addressing *addressing, unsigned element,
                    unsigned lane);

#endif
