#include "passes/carry/regions.h"

#include "passes/carry/links.h"
#include "passes/carry/sources.h"

/* A region stays scalar if that saves this many vector instructions: the scalar unit has to wait
 * for v_readfirstlane, which a smaller saving does not repay. */
enum { SAVING_TO_STAY_SCALAR = 3 };

/* Nodes and edges are numbered from 1. */
enum { NONE };
enum direction { TO_USERS, TO_SOURCES };

/* An instruction that computes or forwards a scalar value. */
struct node {
  MIRInstrRef ref;
  unsigned first_edge[2]; /* by direction */
  bool is_pseudo;
  bool reads_vgpr;
  bool needs_vector; /* it reads a VGPR whose first lane will not do */
  int saving;        /* the vector instructions that it saves by staying scalar */
  int reads_cost;    /* the v_readfirstlane that it needs for that */
  bool exposed, feeds_pseudo, in_region, goes_vector;
};

struct edge {
  unsigned to, next;
};

struct graph {
  const struct function *fn;
  struct node *nodes;
  struct edge *edges;
  unsigned node_count, edge_count;
  unsigned *producers; /* the node for each virtual register, behind one for all others */
  unsigned *queue, queued;
};

/* ---- Building the graph ---- */

static bool is_pseudo(MIRInstrRef ref) {
  unsigned opcode = MIRGetOpcode(ref);
  return opcode == S_UADDO_PSEUDO || opcode == S_USUBO_PSEUDO || opcode == S_ADD_CO_PSEUDO ||
         opcode == S_SUB_CO_PSEUDO;
}

static bool is_node(const struct function *fn, MIRInstrRef ref) {
  const uint16_t *forwarders =
      OPCODES(COPY, PHI, REG_SEQUENCE, INSERT_SUBREG, WQM, SOFT_WQM, STRICT_WQM, STRICT_WWM);
  unsigned opcode = MIRGetOpcode(ref);
  if (!(has_trait(opcode, IS_SALU) || opcode_in(opcode, forwarders)) || !MIRGetNumOperands(ref))
    return false;
  MIROperand result = MIRGetOperand(ref, 0);
  return is_pseudo(ref) || has_trait(opcode, IS_SOPC) ||
         (result.def && is_virtual(result) && is_sgpr(fn, result));
}

static unsigned *producer_of(const struct graph *graph, MIROperand op) {
  return &graph->producers[is_virtual(op) ? (op.reg & ~MIR_VIRTUAL_REGISTER) + 1 : 0];
}

/* The node that makes the value that `user` reads as `op`. A carry-out is a lane mask on either
 * unit, so it exposes only the next link of its chain. */
static unsigned source_node(const struct graph *graph, MIRInstrRef user, MIROperand op) {
  unsigned source = is_virtual(op) && !op.def ? *producer_of(graph, op) : NONE;
  if (source == NONE || !graph->nodes[source].is_pseudo || is_pseudo(user))
    return source;
  return MIRGetOperand(graph->nodes[source].ref, 0).reg == op.reg ? source : NONE;
}

static void add_node(struct graph *graph, MIRInstrRef ref) {
  unsigned index = ++graph->node_count;
  graph->nodes[index] = (struct node){
      .ref = ref, .is_pseudo = is_pseudo(ref), .saving = has_trait(MIRGetOpcode(ref), IS_SALU)};
  for (unsigned i = 0; i < 2 && i < MIRGetNumOperands(ref); i++) {
    MIROperand op = MIRGetOperand(ref, i);
    if (op.def)
      *producer_of(graph, op) = index;
  }
}

static void add_edge(struct graph *graph, unsigned from, unsigned to, enum direction direction) {
  unsigned *first = &graph->nodes[from].first_edge[direction];
  graph->edges[++graph->edge_count] = (struct edge){to, *first};
  *first = graph->edge_count;
}

static void add_use(struct graph *graph, unsigned source, unsigned user) {
  if (shortcut(source == NONE))
    return;
  add_edge(graph, source, user, TO_USERS);
  add_edge(graph, user, source, TO_SOURCES);
}

/* si-fix-sgpr-copies makes such a constant again in an SGPR, so it exposes nothing. */
static bool is_moved_constant(const struct function *fn, MIROperand op) {
  MIRInstrRef move = def_of(fn, op);
  return !op.subreg && move &&
         opcode_in(MIRGetOpcode(move), OPCODES(V_MOV_B32_e32, V_MOV_B64_PSEUDO)) &&
         is_imm(MIRGetOperand(move, 1));
}

static void note_vector_source(const struct function *fn, struct node *node, MIROperand op) {
  if (is_moved_constant(fn, op))
    return;
  node->reads_vgpr = true;
  node->reads_cost += (int)((bits_of(fn, op) + 31) / 32);
  /* Nothing says that a physical VGPR is uniform, and v_readfirstlane writes whole SGPRs. */
  node->needs_vector |= is_physical(op) || bits_of(fn, MIRGetOperand(node->ref, 0)) < 32;
}

static void connect_sources(struct graph *graph, unsigned index, unsigned scc_source) {
  struct node *node = &graph->nodes[index];
  unsigned opcode = MIRGetOpcode(node->ref);
  for (unsigned i = 0, count = MIRGetNumOperands(node->ref); i < count; i++) {
    MIROperand op = MIRGetOperand(node->ref, i);
    if (shortcut(!has_trait(opcode, IS_SALU)) && !op.implicit && is_vector_data(graph->fn, op))
      note_vector_source(graph->fn, node, op);
    add_use(graph, source_node(graph, node->ref, op), index);
  }
  if (!has_trait(opcode, READS_SCC) || scc_source == NONE)
    return;
  add_use(graph, scc_source, index);
  /* Links that pass their carry in SCC change unit together. */
  if (link_of(opcode).form == SCC_LINK)
    add_use(graph, index, scc_source);
}

/* A scalar result that is copied to a VGPR costs a move for each dword. */
static void charge_for_copy(struct graph *graph, MIRInstrRef ref) {
  if (MIRGetOpcode(ref) != COPY || !is_vector_data(graph->fn, MIRGetOperand(ref, 0)))
    return;
  MIROperand copied = MIRGetOperand(ref, 1);
  unsigned source = source_node(graph, ref, copied);
  if (source != NONE)
    graph->nodes[source].saving -= (int)(bits_of(graph->fn, copied) / 32);
}

#define FOR_ALL_INSTRS(ref, fn) FOR_EACH_BLOCK(block, fn) FOR_EACH_INSTR(ref, block)

static struct graph build_graph(struct function *fn) {
  size_t instrs = 0, operands = 0;
  FOR_ALL_INSTRS(ref, fn) {
    instrs++;
    operands += MIRGetNumOperands(ref);
  }
  struct graph graph = {
      .fn = fn,
      .nodes = NEW(fn, struct node, instrs + 1),
      .edges = NEW(fn, struct edge, 2 * (operands + instrs) + 1),
      .producers = NEW(fn, unsigned, MIRGetNumVirtualRegisters(fn->ref) + 1),
      .queue = NEW(fn, unsigned, instrs + 1),
  };
  FOR_ALL_INSTRS(ref, fn) {
    if (is_node(fn, ref))
      add_node(&graph, ref);
  }

  unsigned next = 1, scc_source = NONE;
  FOR_ALL_INSTRS(ref, fn) {
    unsigned index = next <= graph.node_count && graph.nodes[next].ref == ref ? next++ : NONE;
    if (index != NONE)
      connect_sources(&graph, index, scc_source);
    else
      charge_for_copy(&graph, ref);
    if (writes(ref, reg_operand(SCC)))
      scc_source = index;
  }
  return graph;
}

/* ---- Searching it. A `mark` function returns whether the search goes on through its node. ---- */

static bool mark_once(bool *flag) {
  bool was_marked = *flag;
  *flag = true;
  return !was_marked;
}
static bool mark_exposed(struct node *node) {
  return mark_once(&node->exposed);
}
static bool mark_feeder(struct node *node) {
  return mark_once(&node->feeds_pseudo);
}
static bool mark_member(struct node *node) {
  return node->exposed && mark_once(&node->in_region);
}

static void visit(struct graph *graph, unsigned index, bool (*mark)(struct node *)) {
  if (mark(&graph->nodes[index]))
    graph->queue[graph->queued++] = index;
}

static void visit_neighbours(struct graph *graph, const struct node *node, enum direction direction,
                             bool (*mark)(struct node *)) {
  for (unsigned edge = node->first_edge[direction]; edge != NONE; edge = graph->edges[edge].next)
    visit(graph, graph->edges[edge].to, mark);
}

/* Marks what can be reached from `start`, and leaves the newly marked nodes in the queue. It goes
 * against the flow only from nodes that feed a pseudo: two chains whose results merely meet later
 * do not depend on each other. */
static void spread(struct graph *graph, unsigned start, bool to_users,
                   bool (*mark)(struct node *)) {
  graph->queued = 0;
  visit(graph, start, mark);
  for (unsigned i = 0; i < graph->queued; i++) {
    const struct node *node = &graph->nodes[graph->queue[i]];
    if (to_users)
      visit_neighbours(graph, node, TO_USERS, mark);
    if (node->feeds_pseudo)
      visit_neighbours(graph, node, TO_SOURCES, mark);
  }
}

/* ---- Choosing ---- */

/* Only what feeds a pseudo is known to be uniform: the selector also gives scalar classes to the
 * tuples that it builds from divergent values. So only those VGPRs are read, and paid for. */
static void choose_for_region(struct graph *graph, unsigned pseudo) {
  spread(graph, pseudo, true, mark_member);
  int saving = 0;
  bool needs_vector = false;
  for (unsigned i = 0; i < graph->queued; i++) {
    const struct node *node = &graph->nodes[graph->queue[i]];
    saving += node->saving - (node->feeds_pseudo ? node->reads_cost : 0);
    needs_vector |= node->feeds_pseudo && node->needs_vector;
  }
  for (unsigned i = 0; i < graph->queued; i++)
    graph->nodes[graph->queue[i]].goes_vector = needs_vector || saving < SAVING_TO_STAY_SCALAR;
}

static void choose_units(struct graph *graph) {
  for (unsigned i = 1; i <= graph->node_count; i++)
    if (graph->nodes[i].reads_vgpr)
      spread(graph, i, true, mark_exposed);
  for (unsigned i = 1; i <= graph->node_count; i++)
    if (graph->nodes[i].is_pseudo)
      spread(graph, i, false, mark_feeder);
  for (unsigned i = 1; i <= graph->node_count; i++)
    if (graph->nodes[i].is_pseudo)
      choose_for_region(graph, i);
}

static struct choice vector_choice(const struct graph *graph, MIRInstrRef pseudo) {
  struct instr in;
  read_instr(graph->fn, pseudo, &in);
  struct choice choice = {.ref = pseudo, .remedy = USE_VECTOR_UNIT};
  for (unsigned n = 0; n < 2; n++)
    choice.exposed[n] = graph->nodes[source_node(graph, pseudo, in.src[n])].exposed;
  return choice;
}

static bool has_pseudo(const struct function *fn) {
  FOR_ALL_INSTRS(ref, fn) {
    if (is_pseudo(ref))
      return true;
  }
  return false;
}

struct choice *choose_remedies(struct function *fn, unsigned *count) {
  *count = 0;
  if (shortcut(!has_pseudo(fn)))
    return NULL;
  struct graph graph = build_graph(fn);
  choose_units(&graph);
  struct choice *choices = NEW(fn, struct choice, graph.node_count);
  for (unsigned i = 1; i <= graph.node_count; i++) {
    const struct node *node = &graph.nodes[i];
    if (node->goes_vector && node->is_pseudo)
      choices[(*count)++] = vector_choice(&graph, node->ref);
    else if (!node->goes_vector && node->feeds_pseudo && node->reads_vgpr)
      choices[(*count)++] = (struct choice){.ref = node->ref, .remedy = READ_FIRST_LANE};
  }
  return choices;
}
