/* One read of the PC for the addresses of several globals.
 *
 *   s_getpc_b64 s[4:5]                        s_getpc_b64 s[6:7]
 *   s_add_u32 s4, s4, a@rel32@lo+4            s_add_u32 s4, s6, a@rel32@lo+4
 *   s_addc_u32 s5, s5, a@rel32@hi+12          s_addc_u32 s5, s7, a@rel32@hi+12
 *   global_store_dword v1, v0, s[4:5]   ->    s_add_u32 s6, s6, b@rel32@lo+20
 *   s_getpc_b64 s[4:5]                        s_addc_u32 s7, s7, b@rel32@hi+28
 *   s_add_u32 s4, s4, b@rel32@lo+4            global_store_dword v1, v0, s[4:5]
 *   s_addc_u32 s5, s5, b@rel32@hi+12          global_store_dword v1, v0, s[6:7]
 *   global_store_dword v1, v0, s[4:5]
 *
 * Each addend counts the bytes from the PC that was read to its literal, so all of it is one
 * bundle. docs/passes/late.md says what LLVM may still put into that. */
#include "core/analysis/free-registers.h"
#include "passes/late/late.h"
#include "passes/late/readers.h"

enum { MAX_ADDRESSES = 4, REACH = 32, WORD_BYTES = 4, ADD_BYTES = 8 };

struct address {
  MIRInstrRef ref;
  MIROperand old;
  unsigned holder;
};

/* With an offset to which the bytes of a bundle can be added. */
static bool is_global_address(MIRInstrRef ref) {
  return MIRGetOpcode(ref) == SI_PC_ADD_REL_OFFSET &&
         is_present(MIRAddToGlobal(MIRGetOperand(ref, 2), 2 * MAX_ADDRESSES * ADD_BYTES));
}

/* A pair that can hold the address from `first` on, or 0. */
static unsigned find_holder(struct function *fn, MIRInstrRef first, struct address address,
                            struct reg_set busy) {
  for (MIRInstrRef ref = first; ref != address.ref; ref = MIRGetNextInstr(ref))
    add_effects(ref, &busy, &busy);
  /* A wait that the very next address needs moves up past no other work. */
  if (MIRGetNextInstr(first) == address.ref && !has_register(&busy, address.old.reg))
    return address.old.reg;
  add_slow_to_write(fn, first, &busy);
  if (!has_register(&busy, address.old.reg))
    return address.old.reg;
  MIRInstrRef readers[MAX_READERS];
  unsigned count = find_readers(fn, address.ref, address.old, readers, MAX_READERS);
  if (count - 1 >= MAX_READERS)
    return 0;
  add_busy_between(fn, first, readers[count - 1], &busy);
  add_guarded_sgprs(fn, first, &busy);
  return find_free_register(fn, &busy, (struct register_request){BANK_SGPR, .bits = 64});
}

/* No address passes a load, which would then start later. */
static unsigned find_addresses(struct function *fn, MIRInstrRef first, struct address *list) {
  struct reg_set taken = {{0}};
  unsigned count = 0;
  MIRInstrRef ref = first;
  for (unsigned distance = 0; ref && distance < REACH && count < MAX_ADDRESSES; distance++) {
    if (has_trait(MIRGetOpcode(ref), MAY_LOAD) || is_barrier(MIRGetOpcode(ref)))
      break;
    if (is_global_address(ref)) {
      struct address address = {ref, reg_operand(MIRGetRegister(ref, 0)), 0};
      address.holder = ref == first ? address.old.reg : find_holder(fn, first, address, taken);
      add_register(&taken, address.holder);
      list[count] = address;
      count += address.holder != 0;
    }
    ref = MIRGetNextInstr(ref);
  }
  return count;
}

static bool share_pc(struct edit *edit, struct instr *in) {
  struct function *fn = edit->fn;
  struct address list[MAX_ADDRESSES];
  unsigned count = find_addresses(fn, in->ref, list);
  /* In a loop, the address may yet be hoisted. */
  if (count < 2 || loop_of(fn, in->ref))
    return false;
  MIROperand pc = reg_operand(list[count - 1].holder), pc_high = part_of(fn, pc, 32, 32);
  open_bundle(edit, in->ref);
  insert_before(edit, in->ref, &(struct instr){.opcode = S_GETPC_B64, .dst = pc});
  /* gfx12 reads 48 bits of the PC, and does not extend their sign. */
  int extensions = fn->generation >= GFX12;
  if (extensions)
    insert_before(edit, in->ref,
                  &(struct instr){.opcode = S_SEXT_I32_I16, .dst = pc_high, .src = {pc_high}});
  int distance = (extensions + 1) * WORD_BYTES;
  for (const struct address *address = list; address < list + count; address++) {
    for (unsigned half = 0; half < 2; half++, distance += ADD_BYTES) {
      struct instr add = {.opcode = half ? S_ADDC_U32 : S_ADD_U32,
                          .dst = part_of(fn, reg_operand(address->holder), 32 * half, 32),
                          .src = {part_of(fn, pc, 32 * half, 32),
                                  MIRAddToGlobal(MIRGetOperand(address->ref, 1 + half), distance)},
                          .scc_dead = half};
      insert_before(edit, in->ref, &add);
    }
  }
  for (const struct address *address = list; address < list + count; address++) {
    erase(edit, address->ref);
    if (address->holder != address->old.reg &&
        !rename_readers(edit, address->ref, address->old, address->holder, NULL))
      return false;
  }
  return true;
}

/* The wait that gfx1010 needs before it overwrites an address would shift the literals. What
 * gfx11 in wave64 and gfx1250 get inside a bundle has not been shown to be counted. */
static bool keeps_distances(const struct function *fn) {
  return !has_feature(fn, FEATURE_vmem_to_scalar_write_hazard) &&
         (fn->generation != GFX11 || fn->wave32) && !has_feature(fn, FEATURE_gfx1250_insts);
}

/* The gain shows once the pseudos are expanded. */
struct rule shared_pc_rules[] = {{"share-getpc",
                                  "The addresses of several globals share one s_getpc_b64", EXTRA,
                                  OPCODES(SI_PC_ADD_REL_OFFSET), .wanted = keeps_distances,
                                  .propose = share_pc, .prepares = true},
                                 END_OF_RULES};
