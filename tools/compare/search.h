/* Chooses the draws for one function, until one differs or more would not pay. */
#ifndef GCN_COMPARE_SEARCH_H
#define GCN_COMPARE_SEARCH_H

#include "draw.h"
#include "pins.h"
#include "query.h"
#include "subject.h"

/* With `only`, that draw alone runs. */
void search(struct subject subjects[SIDES], const struct pins *pins,
            const struct compare_options *options, const struct draw *only,
            struct compare_result *result);

#endif
