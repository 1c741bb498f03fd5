/* A function as text: a line for each label, and an indented one for each instruction. */
#ifndef GCN_AB_LISTING_H
#define GCN_AB_LISTING_H

#include "measure/decode.h"
#include "model/function.h"

/* Also tells each of the instructions its line. `size` is the function's. */
char *listing_write(GArray *list, uint64_t size);

/* The digits of the label that a line defines or mentions, or null. */
const char *listing_label_in(const char *line);
/* The listing with each label n as numbers[n]. With null, labels lose their numbers. */
char *listing_with_labels(const char *listing, const unsigned *numbers);

/* The loop's part of a listing, which text_lines has split. */
char *listing_of_loop(const GPtrArray *lines, const struct loop *loop);

/* The listing with v# for each VGPR, s[#2] for each SGPR pair, and so on. */
char *listing_without_register_numbers(const char *listing);

#endif
