#include "passes/driver/shared-literal.h"
#include "passes/passes.h"

const struct pass fold_operands_pass = {
    .name = "gcn-fold-operands",
    .title = "GCN Fold Operands",
    .rules = (struct rule *const[]){shared_literal_rules, NULL},
    .run = apply_rules,
    .optional = true,
};
