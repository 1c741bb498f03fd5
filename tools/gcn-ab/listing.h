/* Turns an object's code into functions with a size, a listing and instruction counts. */
#ifndef GCN_AB_LISTING_H
#define GCN_AB_LISTING_H

#include "object.h"

/* False for gfx6 and gfx7, whose objects then need -mattr=+DumpCode. */
bool listing_can_disassemble(const char *cpu);

/* Appends one struct function for each of the object's function symbols. */
void listing_add_functions(GPtrArray *functions, const struct object *object,
                           const struct target *target, bool wave64);

/* The listing with v# for each VGPR, s[#2] for each SGPR pair, and so on. */
char *listing_without_register_numbers(const char *listing);

#endif
