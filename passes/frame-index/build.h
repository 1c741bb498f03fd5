/* The instruction sequences that put an address in a register. None disturbs SCC, VCC or any other
 * live register, and none needs a free one. */
#ifndef GCN_FRAME_INDEX_BUILD_H
#define GCN_FRAME_INDEX_BUILD_H

#include "passes/frame-index/site.h"

extern struct rule build_rules[];

/* `dst` is an SGPR or a VGPR, and may be the address's own base. */
void build_address(struct site *site, unsigned dst, struct address address);

/* dst = src + addend. A scalar add with SCC live needs `src` to be even, and a vector add before
 * gfx9 needs find_carry() to succeed. */
void build_add(struct site *site, unsigned dst, unsigned src, int32_t addend);

/* Turns a base register that holds `address` back into the base. */
void restore_base(struct site *site, struct address address);

/* Moves the offset of `address`, a scratch access's saddr, into the offset field if it fits there.
 * Returns whether the access is complete; if not, saddr must receive what is left in `address`. */
bool fold_scratch_address(const struct function *fn, struct instr *access, struct address *address);

#endif
