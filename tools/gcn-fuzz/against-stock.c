#include "against-stock.h"
#include "compare/compare.h"
#include "launch.h"

/* A generated kernel takes most of its branches both ways in one draw. Real code needs steering. */
enum { GENERATED_DRAWS = 4, MUTANT_DRAWS = 24 };

static struct outcome outcome_of(struct comparison *comparison, uint32_t seed) {
  g_autofree char *name = g_strdup_printf(KERNEL_PREFIX "%u", seed);
  struct compare_result result;
  compare_function(comparison, name, &result);
  struct outcome outcome = {.kind = result.verdict == COMPARE_SAME      ? RIGHT
                                    : result.verdict == COMPARE_DIFFERS ? WRONG
                                                                        : UNJUDGED,
                            .cause = g_strdup(result.cause)};
  compare_result_clear(&result);
  return outcome;
}

void run_against_stock(GBytes *object, struct batch batch, GBytes *stock_object,
                       struct outcome *outcomes) {
  g_autoptr(GBytes) module = batch_bitcode(batch);
  const struct compare_options options = {
      .objects = {stock_object, object},
      .labels = {"stock's object", "the object"},
      .features = {batch.target->features, batch.target->features},
      .module = module,
      .effort = 1,
      .max_draws = batch.originals ? MUTANT_DRAWS : GENERATED_DRAWS,
  };
  g_autofree char *error = NULL;
  struct comparison *comparison = comparison_new(&options, &error);
  for (unsigned i = 0; i < batch.count; i++)
    outcomes[i] = comparison ? outcome_of(comparison, batch.seeds[i])
                             : (struct outcome){.kind = UNINTERPRETED, .cause = g_strdup(error)};
  comparison_free(comparison);
}
