/* The parts of the table generator. */
#ifndef GCN_ISA_TABLES_GENERATOR_H
#define GCN_ISA_TABLES_GENERATOR_H

#include "core/isa/tables/assembler.h"
#include "core/isa/tables/backend.h"
#include "core/isa/tables/schema.h"

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct output {
  FILE *names, *tables; /* isa-names.h and isa-tables.c */
};

/* ---- lookup.c ---- */

/* Stops the build. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The opcode with this name, or -1. */
int find_opcode(const char *name);
/* The pseudos come first among the opcodes. */
unsigned pseudo_count(void);
/* These fail where LLVM has no such name. */
unsigned opcode_named(const char *name);
unsigned register_named(const char *name);
unsigned feature_named(const char *name);

/* ---- witnesses.c: the backend's private numbers, each read off an opcode known to have it ---- */

void examine_witnesses(void);
uint64_t traits_of_flags(uint64_t target_flags);
/* A slot with `type` and `takes` filled in. */
struct slot slot_of_type(int backend_type);
int backend_name(const char *name);
/* The source whose modifiers have this name, or -1. */
int modified_source(int name);
void write_operand_names(FILE *file);
/* The encoding with one address tuple that goes with an NSA encoding, or -1. */
int sequential_image_encoding(int encoding);

/* ---- encodings.c ---- */

void examine_families(void);
/* The real opcode that a pseudo gets on this CPU, or -1. The CPU need not have it. */
int real_opcode(BackendCPURef cpu, unsigned opcode);
/* The pseudo that `opcode` turns into before it is encoded, which is mostly `opcode` itself. */
unsigned emitted_opcode(unsigned opcode);
/* Whether this is a pseudo, such as COPY, that LLVM expands for any CPU. */
bool is_on_every_cpu(unsigned opcode);
/* An instruction with this opcode and operands that the assembler does not object to. */
BackendInstr sample_of(BackendCPURef cpu, unsigned real);

/* ---- cpus.c ---- */

/* Call it before the other three. */
void write_cpus(struct output out);
/* The modifier bits of a source that every CPU with the opcode encodes. */
unsigned encoded_modifiers(unsigned opcode, unsigned source);
/* The number of this opcode's entry in the availability table. */
unsigned intern_availability(unsigned opcode);
void write_availabilities(struct output out);

/* ---- layouts.c, names.c, opcodes.c and registers.c ---- */

/* The number of this opcode's layout, which equal opcodes share. */
unsigned intern_layout(unsigned opcode);
uint64_t traits_of_layout(unsigned layout);
void write_layouts(struct output out);
void write_names(struct output out);
void write_opcodes(struct output out);
void write_registers(struct output out);
/* Whether a register is anything but a tuple of numbered ones, or half of one. */
bool has_own_name(unsigned reg);

#endif
