/* Judges kernels that the host cannot run by stock's code for them, as gcn-ab --run does. */
#ifndef FUZZ_AGAINST_STOCK_H
#define FUZZ_AGAINST_STOCK_H

#include "outcome.h"

/* Gives each kernel of the batch its kind of outcome and the cause. Both objects define them. */
void run_against_stock(GBytes *object, struct batch batch, GBytes *stock_object,
                       struct outcome *outcomes);

#endif
