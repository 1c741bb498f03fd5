/* Which CPUs have each opcode, and which of its modifier bits reach the machine code. Both come
 * from trying a sample of the opcode in LLVM's assembler. */
#include "core/isa/tables/generator.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CPUS = 64, MAX_FEATURES = 512, MAX_AVAILABILITIES = 1024 };

/* CPUs with the same features count as one. */
static BackendCPURef cpus[MAX_CPUS];
static unsigned cpu_count;

static struct finding {
  struct availability where;
  uint8_t lost_mods[3]; /* the bits that some CPU does not encode */
  int last_real;        /* the real opcode whose modifiers were last tried */
} findings[NO_OPCODE];

/* Samples to assemble together, since starting the assembler is dear. */
struct batch {
  unsigned count, opcodes[NO_OPCODE];
  char *lines[NO_OPCODE];
  BackendCode codes[NO_OPCODE];
};

static struct batch *new_batch(void) {
  struct batch *batch = calloc(1, sizeof *batch);
  if (!batch)
    fail("out of memory");
  return batch;
}

static void add_line(struct batch *batch, unsigned opcode, char *line) {
  batch->opcodes[batch->count] = opcode;
  batch->lines[batch->count++] = line;
}

static bool same_code(BackendCode a, BackendCode b) {
  return memcmp(&a, &b, sizeof a) == 0;
}

/* ---- Features that -mattr can take away ---- */

/* The others name a generation or a mode, which changes the syntax. */
static bool is_optional(const char *feature) {
  static const char *const words[] = {"gfx", "islands", "gcn3", "ci-insts", "wavefront", "true16"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (strstr(feature, words[i]))
      return false;
  return true;
}

static void add_need(unsigned opcode, unsigned feature) {
  struct availability *where = &findings[opcode].where;
  if (where->feature_count == MAX_NEEDED_FEATURES)
    fail("%s needs too many features", BackendGetOpcode(opcode).name);
  where->features[where->feature_count++] = feature;
}

/* Finds by bisection which of these features each line cannot do without. */
static void find_needs(BackendCPURef cpu, struct batch *batch, const unsigned *features,
                       unsigned count) {
  if (!batch->count || !count)
    return;
  for (unsigned i = 0; i < count; i++)
    BackendSetFeature(cpu, features[i], false);
  BackendAssemble(cpu, batch->lines, batch->count, batch->codes);
  for (unsigned i = 0; i < count; i++)
    BackendSetFeature(cpu, features[i], true);

  struct batch *refused = new_batch();
  for (unsigned i = 0; i < batch->count; i++)
    if (!batch->codes[i].size)
      add_line(refused, batch->opcodes[i], batch->lines[i]);
  if (count > 1) {
    find_needs(cpu, refused, features, count / 2);
    find_needs(cpu, refused, features + count / 2, count - count / 2);
  } else {
    for (unsigned i = 0; i < refused->count; i++)
      add_need(refused->opcodes[i], *features);
  }
  free(refused);
}

static void examine_needs(BackendCPURef cpu, struct batch *batch) {
  unsigned features[MAX_FEATURES], count = 0, bit;
  const char *name;
  for (unsigned n = 0; (name = BackendGetFeature(n, &bit)) && count < MAX_FEATURES; n++)
    if (BackendHasFeature(cpu, bit) && is_optional(name))
      features[count++] = bit;
  find_needs(cpu, batch, features, count);
}

/* A feature is not needed if this CPU has the opcode without it. */
static void drop_needs(BackendCPURef cpu, struct availability *where) {
  struct availability kept = {.cpus = where->cpus};
  for (unsigned i = 0; i < where->feature_count; i++)
    if (BackendHasFeature(cpu, where->features[i]))
      kept.features[kept.feature_count++] = where->features[i];
  *where = kept;
}

/* ---- Modifiers ---- */

static void examine_modifiers(BackendCPURef cpu, struct finding *finding, int real) {
  if (finding->last_real == real)
    return;
  finding->last_real = real;
  BackendInstr plain = sample_of(cpu, real);
  for (unsigned i = 0, count = BackendGetOpcode(real).operand_count; i < count; i++) {
    int n = modified_source(BackendGetOperand(real, i).name);
    for (unsigned bit = 1; n >= 0 && bit <= MOD_SEXT; bit *= 2) {
      BackendInstr modified = plain;
      modified.operands[i].imm ^= (int)bit;
      if (same_code(BackendEncode(cpu, &plain), BackendEncode(cpu, &modified)))
        finding->lost_mods[n] |= bit;
    }
  }
}

/* ---- Opcodes ---- */

/* Tries the opcodes that CPU `number` has not yet shown in another mode. */
static void examine_mode(unsigned number) {
  BackendCPURef cpu = cpus[number];
  static BackendCode expected[NO_OPCODE];
  uint64_t bit = UINT64_C(1) << number;
  struct batch *tried = new_batch(), *first_seen = new_batch();
  for (unsigned opcode = 0; opcode < pseudo_count(); opcode++) {
    int real = findings[opcode].where.cpus & bit ? -1 : real_opcode(cpu, opcode);
    if (real >= 0) {
      BackendInstr sample = sample_of(cpu, real);
      add_line(tried, opcode, BackendPrint(cpu, &sample));
      expected[opcode] = BackendEncode(cpu, &sample);
    }
  }
  BackendAssemble(cpu, tried->lines, tried->count, tried->codes);
  for (unsigned i = 0; i < tried->count; i++) {
    struct finding *finding = &findings[tried->opcodes[i]];
    /* The same text may mean another instruction on this CPU. */
    if (!same_code(tried->codes[i], expected[tried->opcodes[i]]))
      continue;
    if (!finding->where.cpus)
      add_line(first_seen, tried->opcodes[i], tried->lines[i]);
    finding->where.cpus |= bit;
    drop_needs(cpu, &finding->where);
    examine_modifiers(cpu, finding, real_opcode(cpu, tried->opcodes[i]));
  }
  examine_needs(cpu, first_seen);
  for (unsigned i = 0; i < tried->count; i++)
    free(tried->lines[i]);
  free(tried);
  free(first_seen);
}

static void toggle(BackendCPURef cpu, const char *name) {
  unsigned feature = feature_named(name);
  BackendSetFeature(cpu, feature, !BackendHasFeature(cpu, feature));
}

/* From gfx11 on, some opcodes exist for only one wave size, or one way to name 16-bit registers. */
static void examine_cpu(unsigned number) {
  BackendCPURef cpu = cpus[number];
  if (!BackendHasFeature(cpu, feature_named("true16"))) {
    examine_mode(number);
    return;
  }
  for (unsigned mode = 0; mode < 4; mode++) {
    examine_mode(number);
    toggle(cpu, "real-true16");
    if (mode % 2) {
      toggle(cpu, "wavefrontsize32");
      toggle(cpu, "wavefrontsize64");
    }
  }
}

static bool same_features(BackendCPURef a, BackendCPURef b) {
  unsigned bit;
  for (unsigned n = 0; BackendGetFeature(n, &bit); n++)
    if (BackendHasFeature(a, bit) != BackendHasFeature(b, bit))
      return false;
  return true;
}

static unsigned number_of(BackendCPURef cpu) {
  for (unsigned number = 0; number < cpu_count; number++)
    if (same_features(cpus[number], cpu))
      return number;
  if (cpu_count == MAX_CPUS)
    fail("this LLVM has more than %d different CPUs", MAX_CPUS);
  cpus[cpu_count] = cpu;
  examine_cpu(cpu_count);
  return cpu_count++;
}

void write_cpus(struct output out) {
  unsigned count = 0;
  const char *name;
  fputs("const struct cpu_name cpu_names[] = {\n", out.tables);
  for (unsigned n = 0; (name = BackendGetCPUName(n)); n++) {
    /* These have no generation, and so no encodings of their own. */
    if (strncmp(name, "generic", strlen("generic")) == 0)
      continue;
    if (strlen(name) >= sizeof cpu_names->name)
      fail("the name %s is too long", name);
    fprintf(out.tables, "{\"%s\",%u},\n", name, number_of(BackendCreateCPU(name)));
    count++;
  }
  fputs("};\n", out.tables);
  fprintf(out.names, "enum { CPU_NAME_COUNT = %u };\n", count);
}

/* ---- The results ---- */

unsigned encoded_modifiers(unsigned opcode, unsigned source) {
  return (2 * MOD_SEXT - 1) & ~findings[emitted_opcode(opcode)].lost_mods[source];
}

static struct availability availabilities[MAX_AVAILABILITIES];
static unsigned availability_count;

unsigned intern_availability(unsigned opcode) {
  struct availability where = findings[emitted_opcode(opcode)].where;
  if (is_on_every_cpu(opcode))
    where = (struct availability){.cpus = UINT64_MAX};
  for (unsigned i = 0; i < availability_count; i++)
    if (availabilities[i].cpus == where.cpus &&
        availabilities[i].feature_count == where.feature_count &&
        memcmp(availabilities[i].features, where.features, sizeof where.features) == 0)
      return i;
  if (availability_count == MAX_AVAILABILITIES)
    fail("too many different sets of CPUs");
  availabilities[availability_count] = where;
  return availability_count++;
}

void write_availabilities(struct output out) {
  fputs("const struct availability availability_table[] = {\n", out.tables);
  for (unsigned i = 0; i < availability_count; i++) {
    const struct availability *where = &availabilities[i];
    fprintf(out.tables, "{%#llx,%u,{", (unsigned long long)where->cpus, where->feature_count);
    for (unsigned n = 0; n < MAX_NEEDED_FEATURES; n++)
      fprintf(out.tables, "%u,", where->features[n]);
    fputs("}},\n", out.tables);
  }
  fputs("};\n", out.tables);
}
