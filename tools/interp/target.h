/* The CPUs that the interpreter models, and what sets them apart. */
#ifndef GCN_INTERP_TARGET_H
#define GCN_INTERP_TARGET_H

#include <stdbool.h>
#include <stdint.h>

/* The families within a generation whose instructions differ in meaning. */
enum family {
  FAMILY_GFX8,
  FAMILY_GFX9,
  FAMILY_GFX908,
  FAMILY_GFX90A,
  FAMILY_GFX942,
  FAMILY_GFX950,
  FAMILY_GFX10,
  FAMILY_GFX11,
  FAMILY_GFX12,
  FAMILY_GFX1250,
};

struct target {
  const char *cpu;
  uint8_t elf_number; /* The low byte of the ELF header's flags. */
  unsigned generation;
  enum family family;
  bool has_architected_scratch; /* The hardware sets FLAT_SCRATCH, and no buffer scratch is used. */
  bool packs_workitem_ids;
};

/* Returns NULL for a CPU that is not modelled. */
const struct target *find_target(unsigned elf_number);

#endif
