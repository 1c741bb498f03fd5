/* Registers for an address when none is free. Each function returns 0 if it has nothing to lend,
 * and has then emitted nothing. */
#ifndef GCN_FRAME_INDEX_BORROW_H
#define GCN_FRAME_INDEX_BORROW_H

#include "passes/frame-index/site.h"

extern struct rule borrow_rules[];

/* The register in which `address` can be built at the price of undoing it afterwards. Until then
 * no other address can be built. */
unsigned frame_register_for(struct site *site, struct address address);
void borrow_frame_register(struct site *site, struct address address);

unsigned borrow_vgpr(struct site *site);
unsigned borrow_sgpr(struct site *site);

/* After the user: gives every borrowed register its value back. */
void repay_loans(struct site *site);

#endif
