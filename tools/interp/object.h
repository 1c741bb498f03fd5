/* A relocatable or linked object, laid out in the device's address space. */
#ifndef GCN_INTERP_OBJECT_H
#define GCN_INTERP_OBJECT_H

#include "interp.h"
#include "target.h"

#include <glib.h>

/* The address space. Everything is far from everything else, so that a stray access faults. */
#define SHARED_APERTURE UINT64_C(0x1000000000000)
#define PRIVATE_APERTURE UINT64_C(0x2000000000000)
#define BUFFERS_ADDRESS UINT64_C(0x100000000000)
#define SCRATCH_ADDRESS UINT64_C(0x200000000000)
#define KERNARG_ADDRESS UINT64_C(0x300000000000)
#define DISPATCH_ADDRESS UINT64_C(0x310000000000)
#define QUEUE_ADDRESS UINT64_C(0x320000000000)
#define CONSTANTS_ADDRESS UINT64_C(0x400000000000)
#define VARIABLES_ADDRESS UINT64_C(0x400040000000)
#define PORTABLE_ADDRESS UINT64_C(0x480000000000)
#define RETURN_ADDRESS UINT64_C(0x500000000000)
#define UNDEFINED_ADDRESS UINT64_C(0x600000000000) /* Each undefined symbol has 4 GiB here. */

enum os_abi { ABI_NONE = 0, ABI_HSA = 64, ABI_PAL = 65, ABI_MESA = 66 };

struct symbol {
  uint64_t address;
  uint64_t size;
  bool is_function;
};

struct section {
  uint64_t address;
  uint64_t size;
  unsigned name_hash;
  bool is_programs; /* It holds the program's data, and not the loader's. */
};

struct decoder;

struct gcn_object {
  const struct target *target;
  GByteArray *constants; /* Code, read-only data and the global offset table. */
  GByteArray *variables;
  uint64_t variables_address;
  GArray *sections;            /* The struct section of each that holds data. */
  GHashTable *undefined;       /* From address to name. */
  GBytes *metadata;            /* The MessagePack of the metadata note, or NULL. */
  unsigned os_abi;             /* An enum os_abi. */
  GHashTable *symbols;         /* From name to struct symbol. */
  struct decoder *decoders[2]; /* For wave32 and wave64, made on first need. */
};

/* "function+0x1c", or the bare address if no function holds it. The caller frees the string. */
char *describe_code_address(const struct gcn_object *object, uint64_t address);

/* An address within the object, as a number that depends only on the function or section that
 * holds it and the offset there, and so is the same in two builds. Others come back unchanged. */
uint64_t portable_address(const struct gcn_object *object, uint64_t address);

/* Stores a message in `*error` and returns false. */
bool set_error(char **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
