#include "core/rewrite/preview.h"

enum { REACH = 64 };

struct preview preview_end(const struct proposal *edit, MIRBlockRef block) {
  return (struct preview){edit, MIRGetLastInstr(block), 1, edit->changes.count, 0};
}

struct preview preview_before(const struct proposal *edit, const struct change *change) {
  if (!change->anchor || change->anchor == change->old)
    return (struct preview){edit, change->old, -1, edit->changes.count, 0};
  return (struct preview){edit, change->anchor, change->is_after ? 1 : -1,
                          change - edit->changes.items, 0};
}

static const struct change *previous_arrival(struct preview *preview) {
  while (preview->side && preview->left) {
    const struct change *change = &preview->edit->changes.items[--preview->left];
    if (change->anchor == preview->place && change->old != preview->place &&
        change->is_after == (preview->side > 0))
      return change;
  }
  return NULL;
}

bool preview_previous(struct preview *preview, struct operands *instr) {
  while (preview->place && preview->distance < REACH) {
    const struct change *change = previous_arrival(preview);
    if (change) {
      *instr = change->is;
      return true;
    }
    preview->left = preview->edit->changes.count;
    int side = preview->side--;
    if (side < 0) {
      preview->place = MIRGetPreviousInstr(preview->place);
      preview->side = 1;
      preview->distance++;
    } else if (side == 0) {
      change = find_change(preview->edit, preview->place);
      *instr = change ? change->is : operands_of(preview->place);
      if (!change || change->anchor == preview->place)
        return true;
    }
  }
  return false;
}
