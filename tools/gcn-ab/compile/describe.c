#include "compile/describe.h"

#include "base/command.h"
#include "compile/build.h"

static void describe_compiler(struct side_description *side, const struct side_options *compiler,
                              const char *attribute) {
  g_autoptr(GPtrArray) command = command_for_side(compiler);
  side->llc = g_strdup(compiler->llc);
  side->plugin = g_strdup(compiler->plugin);
  command_add_all(side->flags, compiler->flags);
  side->command = command_line(command);
  side->environment = g_strdup(side_environment(compiler));
  side->attribute = g_strdup(attribute);
}

static void describe_side(struct comparison *comparison, enum side which, const struct plan *plan,
                          const struct options *options) {
  struct side_description *side = &comparison->sides[which];
  const struct comparison *saved = plan->saved[which];
  bool runs_llc = plan_side_has(plan, which, input_needs_llc);
  if (saved) {
    side_description_copy(side, &saved->sides[plan->saved_side[which]]);
    g_free(side->saved_side);
    side->saved_side = g_strdup(side_key(plan->saved_side[which]));
    if (saved->shard.count)
      comparison_note(comparison, "The report of side %s is only shard %u/%u.", side_name(which),
                      saved->shard.index, saved->shard.count);
  } else {
    side->has_finished_code = plan_side_has(plan, which, input_is_finished);
    if (runs_llc)
      describe_compiler(side, &options->sides[which], options->attribute);
    else
      side->command = g_strdup("finished code");
  }
  g_free(side->from);
  side->from = g_strdup(options->sides[which].from);
  if (!runs_llc && options->sides[which].flags->len)
    comparison_note(comparison, "Side %s is not compiled, so llc flags do not change it.",
                    side_name(which));
}

void describe_sides(struct comparison *comparison, const struct plan *plan,
                    const struct options *options) {
  describe_side(comparison, SIDE_A, plan, options);
  describe_side(comparison, SIDE_B, plan, options);
  comparison->attribute = g_strdup(options->attribute);
  if (plan->inputs[SIDE_A] == plan->inputs[SIDE_B] && comparison->sides[SIDE_A].has_finished_code)
    comparison_note(comparison, "Assembly and objects are finished code, the same on both sides; "
                                "to compare two versions, use --a-from and --b-from.");
}
