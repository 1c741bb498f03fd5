/* The parts of the table generator. */
#ifndef GCN_ISA_TABLES_GENERATOR_H
#define GCN_ISA_TABLES_GENERATOR_H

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
/* These fail where LLVM has no such name. */
unsigned opcode_named(const char *name);
unsigned register_named(const char *name);

/* ---- witnesses.c: the backend's private numbers, each read off an opcode known to have it ---- */

void examine_witnesses(void);
uint64_t traits_of_flags(uint64_t target_flags);
/* A slot with `type` and `takes` filled in. */
struct slot slot_of_type(int backend_type);
int backend_name(const char *name);
void write_operand_names(FILE *file);
unsigned families_of(unsigned opcode);
/* The real opcode in one family: NO_OPCODE if it has none, and -1 if the opcode is expanded. */
int real_opcode(unsigned opcode, enum family family);
/* The encoding with one address tuple that goes with an NSA encoding, or -1. */
int sequential_image_encoding(int encoding);

/* ---- layouts.c, opcodes.c and registers.c ---- */

/* The number of this opcode's layout, which equal opcodes share. */
unsigned intern_layout(unsigned opcode);
void write_layouts(struct output out);
void write_opcodes(struct output out);
void write_registers(struct output out);

#endif
