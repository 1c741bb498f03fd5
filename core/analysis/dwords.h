/* Small sets of SGPRs and VGPRs, a bit for each, for analyses that keep many. */
#ifndef GCN_ANALYSIS_DWORDS_H
#define GCN_ANALYSIS_DWORDS_H

#include "core/analysis/units.h"

/* Bit n is sn, and the halves of VCC follow s105. */
__extension__ typedef unsigned __int128 sgpr_set;
enum { SGPR_COUNT = 106 };
#define VCC_BITS ((sgpr_set)3 << SGPR_COUNT)

sgpr_set sgprs_of(unsigned reg);
/* Both halves of each even-aligned pair that has one in `set`. */
sgpr_set whole_pairs(sgpr_set set);

struct dword_set {
  sgpr_set sgprs;
  uint64_t vgprs[4];
};

/* Adds the SGPRs or VGPRs of a physical register. Any other register adds nothing. */
void add_dwords(struct dword_set *set, unsigned reg);
/* Whether any of those is in the set. */
bool has_dword(const struct dword_set *set, unsigned reg);

static inline void add_vgprs(struct dword_set *set, const struct dword_set *other) {
  for (unsigned i = 0; i < 4; i++)
    set->vgprs[i] |= other->vgprs[i];
}

static inline void add_all(struct dword_set *set, const struct dword_set *other) {
  set->sgprs |= other->sgprs;
  add_vgprs(set, other);
}

/* Between the two kinds of sets. The first leaves VCC out. */
struct dword_set dwords_in(const struct reg_set *set);
void add_dword_set(struct reg_set *set, const struct dword_set *dwords);

#endif
