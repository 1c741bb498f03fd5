/* The rules of the two carry passes, by the file that holds them. */
#ifndef GCN_CARRY_CARRY_H
#define GCN_CARRY_CARRY_H

#include "core/rewrite/edit.h"

/* gcn-lower-vector-carry */
extern struct rule mixed_chain_rules[];

/* gcn-lower-scalar-carry */
extern struct rule scalar_link_rules[], add64_rules[], round_trip_rules[], trap_rules[];
void expand_final_traps(struct function *fn);

#endif
