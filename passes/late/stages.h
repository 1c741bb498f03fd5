// OLD: the sharing of constants, on the framework of code.h.
#ifndef GCN_LATE_STAGES_H
#define GCN_LATE_STAGES_H

#include "passes/late/code.h"

void share_registers(struct code *code);
void share_constants(struct function *fn);

#endif
