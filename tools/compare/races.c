#include "races.h"

#include "draw.h"
#include "styles.h"

enum { MAX_EVENTS = 1 << 22, ITEM_BITS = 11, ITEM_MASK = (1 << ITEM_BITS) - 1 };

/* An event is the nth load or store of one place by one work-item, which is the same in both runs
 * whatever instructions make it. Its name is a hash, with the work-item in the low bits. */
struct access_log {
  unsigned grain;
  GHashTable *counts;      /* Of the events so far, by the name of the first. */
  GHashTable *last_stores; /* By place. */
  GHashTable *follows;     /* From each event to the last store before it, or 0. */
};

/* Stands for the work-item where a small integer served as a pointer. Such pointers may alias where
 * the types promise that they do not, even within one work-item. */
enum { ANY_ITEM = ITEM_MASK };

struct access_log *access_log_new(unsigned grain) {
  struct access_log *log = g_new(struct access_log, 1);
  *log = (struct access_log){grain, number_table_new(), number_table_new(), number_table_new()};
  return log;
}

void access_log_free(struct access_log *log) {
  g_hash_table_unref(log->counts);
  g_hash_table_unref(log->last_stores);
  g_hash_table_unref(log->follows);
  g_free(log);
}

static uint64_t lookup(GHashTable *table, uint64_t key) {
  return GPOINTER_TO_SIZE(g_hash_table_lookup(table, as_key(key)));
}

static bool is_full(const struct access_log *log) {
  return g_hash_table_size(log->follows) >= MAX_EVENTS;
}

void log_access(struct access_log *log, unsigned item, enum memory_kind memory, uint64_t address,
                unsigned bytes, bool is_store) {
  bool may_alias = memory == MEMORY_GLOBAL && region_of(address) == 0;
  for (unsigned done = 0; done < bytes && !is_full(log); done += log->grain) {
    uint64_t place = scramble(memory, (address + done) / log->grain);
    uint64_t series = scramble(place, 2 * item + is_store), count = lookup(log->counts, series);
    uint64_t event = scramble(series, count) << ITEM_BITS | (may_alias ? ANY_ITEM : item);
    g_hash_table_insert(log->counts, as_key(series), as_key(count + 1));
    g_hash_table_insert(log->follows, as_key(event), as_key(lookup(log->last_stores, place)));
    if (is_store)
      g_hash_table_insert(log->last_stores, as_key(place), as_key(event));
  }
}

static bool has_event(const struct access_log *log, uint64_t event) {
  return !event || g_hash_table_contains(log->follows, as_key(event));
}

static bool may_race(uint64_t event, uint64_t store) {
  return store && ((event & ITEM_MASK) != (store & ITEM_MASK) || (event & ITEM_MASK) == ANY_ITEM);
}

/* An event that follows another store in each run, where both runs make both stores. A store that
 * one run lacks is a difference, not an order. */
bool settled_differently(const struct access_log *first, const struct access_log *second) {
  if (is_full(first) || is_full(second))
    return true;
  GHashTableIter iterator;
  void *key, *value, *other;
  g_hash_table_iter_init(&iterator, first->follows);
  while (g_hash_table_iter_next(&iterator, &key, &value)) {
    if (!g_hash_table_lookup_extended(second->follows, key, NULL, &other) || other == value)
      continue;
    uint64_t event = GPOINTER_TO_SIZE(key);
    uint64_t in_first = GPOINTER_TO_SIZE(value), in_second = GPOINTER_TO_SIZE(other);
    if (has_event(second, in_first) && has_event(first, in_second) &&
        (may_race(event, in_first) || may_race(event, in_second)))
      return true;
  }
  return false;
}
