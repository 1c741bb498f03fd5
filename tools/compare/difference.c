#include "difference.h"

#include <inttypes.h>

/* One place, as one side left it. */
struct side {
  const struct trial *trial;
  const struct effect *effect; /* NULL if the side did not touch it. */
  struct dword value;
};

static struct side side_of(const struct trial *trial, const struct effect *place) {
  const struct effect *effect = find_effect(&trial->effects, place->key);
  return (struct side){trial, effect, effect ? effect->value : place->before};
}

/* The sign of a NaN that arithmetic made has no meaning. The interpreter makes only these. */
static uint32_t nan_signs(uint32_t bits) {
  uint32_t high = bits >> 16 & 0x7fff, low = bits & 0x7fff;
  bool is_wide = (high == 0x7fc0 || high == 0x7ff8) && (bits & 0xffff) == 0;
  return (is_wide || high == 0x7e00 ? 0x80000000 : 0) | (low == 0x7e00 ? 0x8000 : 0);
}

/* The 64 bits from an effect's place on, if it is the low half of an address in the object. */
static uint64_t stored_pointer(const struct side *side) {
  const struct effects *effects = &side->trial->effects;
  if (!side->effect || side->effect == effect_at(effects, effects->list->len - 1))
    return 0;
  const struct effect *high = find_effect(effects, side->effect->key + 4);
  for (const struct effect *next = side->effect + 1;
       !high && next < effect_at(effects, effects->list->len) && next <= side->effect + MAX_LANES;
       next++)
    if (next->item == side->effect->item)
      high = next;
  return high ? (uint64_t)high->value.bits << 32 | side->value.bits : 0;
}

/* Each side lays out its code and its frames in its own way. */
static bool are_same_pointer(const struct side *a, const struct side *b) {
  uint64_t in_a = stored_pointer(a), in_b = stored_pointer(b);
  if (in_a >> 32 == PRIVATE_APERTURE >> 32)
    return in_b >> 32 == in_a >> 32;
  return in_a && portable_address(a->trial->subject->build->object, in_a) ==
                     portable_address(b->trial->subject->build->object, in_b);
}

static bool is_missing(const struct side *side, const struct effect *place) {
  return !side->effect && place->kind == EFFECT_OUTPUT;
}

static bool differs(const struct effect *place, const struct side *a, const struct side *b,
                    const struct trial *a_again) {
  uint32_t open = a->value.poison | nan_signs(a->value.bits);
  if (a_again) {
    struct side again = side_of(a_again, place);
    if (is_missing(&again, place) != is_missing(a, place))
      return false;
    open |= again.value.poison | (again.value.bits != a->value.bits ? UINT32_MAX : 0);
  }
  if (is_missing(a, place) || is_missing(b, place))
    return open != UINT32_MAX;
  return ((a->value.bits ^ b->value.bits) | b->value.poison) & ~open && !are_same_pointer(a, b);
}

/* Describing */

static void append_place(GString *text, const struct effect *place, const struct trial *trial) {
  const struct interface *interface = trial->subject->interface;
  if (place->kind == EFFECT_OUTPUT) {
    g_string_append(text, place->channel);
    if (place->where < VGPR_COUNT)
      g_string_append_printf(text, ", dword %" PRIu64, place->where);
    return;
  }
  for (unsigned i = 0; place->kind == EFFECT_GLOBAL && i < interface->fields->len; i++) {
    const struct field *field = field_at(interface->fields, i);
    uint64_t start = region_address(field->ordinal);
    if ((field->kind == FIELD_POINTER || field->kind == FIELD_BUFFER_BASE) &&
        region_of(start) == region_of(place->where)) {
      const char *name = interface->names->pdata[field->argument];
      g_string_append_printf(text, "byte %" PRId64 " of argument %u",
                             (int64_t)(place->where - start), field->argument);
      g_string_append_printf(text, *name ? " (%s)" : "%s", name);
      return;
    }
  }
  const char *const memories[] = {"global", "private", "LDS"};
  g_string_append_printf(text, "%s address 0x%" PRIx64, memories[place->kind], place->where);
}

static void append_side(GString *text, const char *name, const struct side *side,
                        const struct effect *place) {
  if (is_missing(side, place)) {
    g_string_append_printf(text, "%s gives nothing", name);
    return;
  }
  g_string_append_printf(text, "%s %s 0x", name,
                         !side->effect                  ? "leaves"
                         : place->kind == EFFECT_OUTPUT ? "gives"
                                                        : "stores");
  for (int shift = 28; shift >= 0; shift -= 4)
    g_string_append_c(text, side->value.poison >> shift & 15
                                ? '?'
                                : "0123456789abcdef"[side->value.bits >> shift & 15]);
  if (side->effect) {
    g_autofree char *code =
        describe_code_address(side->trial->subject->build->object, side->effect->instr_address);
    g_string_append_printf(text, " (work-item %u, %s)", side->effect->item, code);
  }
}

static char *describe(const struct effect *place, const struct side *a, const struct side *b) {
  GString *text = g_string_new(NULL);
  append_place(text, place, a->trial);
  g_string_append(text, ": ");
  append_side(text, "A", a, place);
  g_string_append(text, ", ");
  append_side(text, "B", b, place);
  return g_string_free(text, false);
}

/* The two lists go side by side, so that what comes early in either is found first. */
char *find_difference(const struct trial *a, const struct trial *b, const struct trial *a_again) {
  const struct effects *lists[] = {&a->effects, &b->effects};
  for (unsigned i = 0; i < MAX(lists[0]->list->len, lists[1]->list->len); i++) {
    for (size_t which = 0; which < G_N_ELEMENTS(lists); which++) {
      if (i >= lists[which]->list->len)
        continue;
      const struct effect *place = effect_at(lists[which], i);
      struct side in_a = side_of(a, place), in_b = side_of(b, place);
      if (differs(place, &in_a, &in_b, a_again))
        return describe(place, &in_a, &in_b);
    }
  }
  return NULL;
}

bool is_mostly_poison(const struct trial *trial) {
  unsigned count = 0;
  for (unsigned i = 0; i < trial->effects.list->len; i++)
    count += effect_at(&trial->effects, i)->value.poison == UINT32_MAX;
  return 4 * count > 3 * trial->effects.list->len;
}
