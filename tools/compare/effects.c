#include "effects.h"

#include "draw.h"

struct effects effects_new(void) {
  return (struct effects){g_array_new(false, false, sizeof(struct effect)), number_table_new()};
}

void effects_clear(struct effects *effects) {
  g_clear_pointer(&effects->list, g_array_unref);
  g_clear_pointer(&effects->index, g_hash_table_unref);
}

struct effect *find_effect(const struct effects *effects, uint64_t key) {
  if (effects->list->len == 0)
    return NULL;
  size_t position = GPOINTER_TO_SIZE(g_hash_table_lookup(effects->index, as_key(key)));
  return position ? effect_at(effects, position - 1) : NULL;
}

struct effect *add_effect(struct effects *effects, struct effect effect) {
  g_array_append_val(effects->list, effect);
  g_hash_table_insert(effects->index, as_key(effect.key), as_key(effects->list->len));
  return effect_at(effects, effects->list->len - 1);
}

/* Addresses are those of dwords, and so even. */
uint64_t effect_key(enum effect_kind kind, uint64_t where, unsigned item) {
  return scramble(scramble(kind, item), where) | 1;
}

void add_output(struct effects *effects, struct effect output) {
  output.kind = EFFECT_OUTPUT;
  output.key =
      effect_key(EFFECT_OUTPUT, scramble(g_str_hash(output.channel), output.where), output.item);
  struct effect *first = find_effect(effects, output.key);
  if (first)
    output.key = effect_key(EFFECT_OUTPUT, output.key, ++first->repeats);
  add_effect(effects, output);
}
