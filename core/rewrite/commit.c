/* The one commit. */
#include "core/rewrite/change.h"

static const char *check_general(struct proposal *edit) {
  if (!edit->changes.count && !edit->adjustments.count)
    return "the edit is empty";
  find_differences(edit);
  const char *refusal = check_placement(edit);
  refusal = refusal ? refusal : check_cost(edit);
  refusal = refusal ? refusal : check_virtual_registers(edit);
  refusal = refusal ? refusal : check_transfers(edit);
  return refusal ? refusal : check_registers(edit);
}

static const char *check(struct proposal *edit) {
  const char *refusal = edit->refusal            ? edit->refusal
                        : edit->kind == BYPASSES ? check_bypass(edit)
                        : edit->kind == SHORTENS ? check_cost(edit)
                                                 : check_general(edit);
  return refusal || !edit->changes.count ? refusal : check_guards(edit);
}

bool commit(struct edit *described) {
  struct proposal *edit = proposal_of(described);
  if (!is_enabled(edit->fn, edit->rule))
    return false;
  const char *refusal = check(edit);
  if (refusal)
    report_refusal(edit, refusal);
  if (refusal || !fire(edit->fn, edit->rule, edit->at))
    return false;
  if (edit->kind == BYPASSES) {
    apply_bypass(edit);
  } else if (edit->kind == SHORTENS) {
    apply_short_form(edit);
  } else {
    update_debug_values(edit);
    apply_changes(edit);
    repair_liveness(edit);
  }
  return true;
}
