/* The C API: adding passes and rules, and calling the user's callbacks. */
#include "plugin/api/handles.h"
#include "plugin/cache-key.h"
#include "plugin/host-checks.h"
#include "plugin/messages.h"
#include "plugin/pipeline.h"
#include "plugin/placements.h"
#include "shim/host.h"

#include <stdlib.h>
#include <string.h>

struct callback {
  void (*run)(GCNFunctionRef, void *);
  void *data;
};

/* What libraries have added to one pass. */
struct GCNOpaquePass {
  struct pass additions;
  struct rule **tables;
  struct callback *callbacks;
  unsigned rule_count, callback_count;
};

/* The library whose GCN_LIBRARY is running. The loader runs one at a time. */
static const char *library;

static char *copy_text(const char *text) {
  char *copy = NULL;
  append(&copy, "%s", text);
  return copy;
}

static void expect_loading(const char *call) {
  if (!library)
    refuse("%s is called outside GCN_LIBRARY", call);
}

void GCNLoadLibrary(unsigned Major, unsigned Minor, void (*SetUp)(void)) {
  library = path_at(*(void **)&SetUp);
  if (Major != GCN_API_MAJOR || Minor > GCN_API_MINOR)
    refuse("%s was built for version %u.%u of gcnpasses.h, and %s has %d.%d; build it again",
           library, Major, Minor, plugin_path(), GCN_API_MAJOR, GCN_API_MINOR);
  add_to_cache_key(library);
  SetUp();
  library = NULL;
}

/* Names stand in lists of options and in reports. */
static void check_name(const char *kind, const char *name) {
  if (!*name || *name == '-' || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")])
    refuse("%s names a %s '%s'; use lower-case letters, digits and dashes", library, kind, name);
}

/* ---- Passes ---- */

static void run_additions(struct function *fn) {
  const struct GCNOpaquePass *pass = (const struct GCNOpaquePass *)running_pass(fn);
  apply_rules(fn);
  for (unsigned i = 0; i < pass->callback_count; i++) {
    struct GCNOpaqueFunction call = {.fn = fn, .pass_name = pass->additions.name};
    pass->callbacks[i].run(&call, pass->callbacks[i].data);
  }
}

static GCNPassRef new_pass(const char *name, const char *title) {
  GCNPassRef pass = resized(NULL, 1, sizeof *pass);
  struct rule **tables = resized(NULL, MAX_RULES + 1, sizeof *tables);
  tables[0] = NULL;
  *pass = (struct GCNOpaquePass){
      {.name = name, .title = title, .rules = tables, .run = run_additions, .optional = true},
      .tables = tables};
  return pass;
}

GCNPassRef GCNAddPass(const char *Name, const char *Title, GCNPoint Point) {
  static const char *const anchors[] = {[GCNInSSA] = "si-load-store-opt",
                                        [GCNAfterAllocation] = "postrapseudos",
                                        [GCNLate] = "gcn-create-vopd"};
  expect_loading(__func__);
  check_name("pass", Name);
  if (MIRHasPass(Name))
    refuse("%s adds the pass %s, and a pass of that name exists", library, Name);
  if (Point > GCNLate)
    refuse("%s adds the pass %s at an unknown point", library, Name);
  GCNPassRef pass = new_pass(copy_text(Name), copy_text(Title));
  if (!add_placement((struct placement){&pass->additions, LIBRARIES, .after = anchors[Point]}))
    refuse("%s adds the pass %s, and there is room for only %d in all", library, Name, MAX_PLACES);
  register_pass(&pass->additions);
  return pass;
}

GCNPassRef GCNGetPassByName(const char *Name) {
  expect_loading(__func__);
  char *names = NULL;
  for (struct placement *place = placements; place->pass; place++) {
    if (!place->pass->optional || !is_first_of_its_pass(place))
      continue;
    append(&names, "%s%s", names ? ", " : "", place->pass->name);
    if (strcmp(place->pass->name, Name) != 0)
      continue;
    free(names);
    if (place->alternative == LIBRARIES)
      return (GCNPassRef)place->pass;
    if (!place->additions)
      place->additions = &new_pass(place->pass->name, place->pass->title)->additions;
    return (GCNPassRef)place->additions;
  }
  refuse("%s names the pass '%s'; rules can be added to %s", library, Name, names);
}

void GCNAddFunctionCallback(GCNPassRef Pass, void (*Run)(GCNFunctionRef F, void *Data),
                            void *Data) {
  expect_loading(__func__);
  Pass->callbacks = resized(Pass->callbacks, Pass->callback_count + 1, sizeof *Pass->callbacks);
  Pass->callbacks[Pass->callback_count++] = (struct callback){Run, Data};
}

/* ---- Rules ---- */

#define ANY_TRAIT UINT64_MAX

static bool propose(struct edit *edit, struct instr *in) {
  const struct GCNOpaqueRule *rule = (const struct GCNOpaqueRule *)rule_of(edit);
  max_align_t memory[256];
  struct GCNOpaqueFunction call = {edit->fn, rule->pass_name, edit,
                                   true,     (char *)memory,  sizeof memory};
  return rule->propose(&call, (GCNInstrRef)in->ref, rule->data);
}

static void refuse_clash(struct rule *rule, const struct pass *pass, void *name) {
  if (strcmp(rule->name, name) == 0)
    refuse("%s adds the rule %s, and %s has a rule of that name", library, rule->name, pass->name);
}

GCNRuleRef GCNAddRule(GCNPassRef Pass, const char *Name, const char *Meaning, GCNPropose Propose,
                      void *Data) {
  expect_loading(__func__);
  check_name("rule", Name);
  if (strcmp(Name, "extra") == 0)
    refuse("%s adds the rule extra, which is the name of a group", library);
  char *name = copy_text(Name);
  for_each_rule(refuse_clash, name);
  if (Pass->rule_count == MAX_RULES)
    refuse("%s adds more than %d rules to %s", library, MAX_RULES, Pass->additions.name);
  GCNRuleRef rule = resized(NULL, 1, sizeof *rule);
  *rule = (struct GCNOpaqueRule){{{name, copy_text(Meaning), EXTRA, .traits = ANY_TRAIT,
                                   .on_request = !Propose, .propose = propose}},
                                 .pass_name = Pass->additions.name,
                                 .propose = Propose,
                                 .data = Data};
  Pass->tables[Pass->rule_count++] = rule->table;
  Pass->tables[Pass->rule_count] = NULL;
  return rule;
}

static void narrow(struct rule *rule, uint64_t traits) {
  rule->traits = (rule->traits == ANY_TRAIT ? 0 : rule->traits) | traits;
}

void GCNMatchOpcode(GCNRuleRef Rule, GCNOpcodeRef Opcode) {
  expect_loading(__func__);
  Rule->opcodes = resized(Rule->opcodes, Rule->opcode_count + 2, sizeof *Rule->opcodes);
  Rule->opcodes[Rule->opcode_count++] = unwrap_opcode(Opcode);
  Rule->opcodes[Rule->opcode_count] = NO_OPCODE;
  Rule->table->opcodes = Rule->opcodes;
  narrow(Rule->table, 0);
}

void GCNMatchKind(GCNRuleRef Rule, GCNKind Kind) {
  expect_loading(__func__);
  narrow(Rule->table, traits_of_kind(Kind));
}

void GCNIgnoreCost(GCNRuleRef Rule) {
  expect_loading(__func__);
  Rule->table->prepares = true;
}
