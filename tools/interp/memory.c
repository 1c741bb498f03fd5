/* Executes loads, stores and atomics: forms each lane's address and moves the bytes. */
#include "machine.h"

#include <inttypes.h>

/* Where one lane's access begins. */
struct place {
  enum { IN_GLOBAL, IN_LDS, IN_SCRATCH, OUT_OF_RANGE } memory;
  uint64_t address; /* For scratch, the wave's base, */
  uint32_t offset;  /* and the offset before swizzling. */
  unsigned lane;
  unsigned interleaving; /* The number of lanes whose dwords alternate. */
};

uint64_t swizzle(uint32_t offset, unsigned lane, unsigned wave_size) {
  return ((uint64_t)offset / 4 * wave_size + lane) * 4 + offset % 4;
}

static uint64_t address_part(struct wave *wave, const struct operand *operand, unsigned lane) {
  return require_defined(wave, read_operand(wave, operand, lane), "an address");
}

static uint32_t address_dword(struct wave *wave, const struct operand *operand, unsigned index,
                              unsigned lane) {
  return require_defined(wave, widen(*register_dword(wave, operand, index, lane)), "an address");
}

static struct place in_flat_scratch(struct wave *wave, uint32_t offset, unsigned lane) {
  /* gfx8 keeps an offset in units of 256 bytes in the high half. Later chips keep an address. */
  struct operand base = scalar_register(REG_FLAT_SCRATCH, 2);
  uint64_t address = wave->machine->generation == 8
                         ? SCRATCH_ADDRESS + ((uint64_t)address_dword(wave, &base, 1, 0) << 8)
                         : address_part(wave, &base, 0);
  return (struct place){IN_SCRATCH, address, offset, lane, wave->size};
}

static struct place in_flat(struct wave *wave, uint64_t base, int32_t offset, unsigned lane) {
  /* The aperture is chosen before the instruction's offset is added. */
  uint64_t aperture = base & ~(uint64_t)UINT32_MAX;
  if (aperture == PRIVATE_APERTURE)
    return in_flat_scratch(wave, base + offset, lane);
  if (aperture == SHARED_APERTURE)
    return (struct place){IN_LDS, (uint32_t)(base + offset), .lane = lane};
  return (struct place){IN_GLOBAL, base + offset, .lane = lane};
}

static struct place in_buffer(struct wave *wave, const struct access *access, unsigned lane) {
  uint32_t descriptor[4];
  for (unsigned i = 0; i < 4; i++)
    descriptor[i] = address_dword(wave, &access->scalar_address, i, 0);
  uint64_t base = descriptor[0] | (uint64_t)(descriptor[1] & 0xffff) << 32;
  base += (uint32_t)address_part(wave, &access->scalar_offset, 0);
  uint32_t offset = access->offset[0];
  if (access->has_offset)
    offset += address_dword(wave, &access->vector_address, access->has_index, lane);
  if (descriptor[1] & BUFFER_SWIZZLED)
    return (struct place){IN_SCRATCH, base, offset, lane,
                          8 << (descriptor[3] >> BUFFER_INDEX_STRIDE_SHIFT & 3)};

  uint64_t stride = descriptor[1] >> 16 & 0x3fff;
  uint32_t index = access->has_index ? address_dword(wave, &access->vector_address, 0, lane) : 0;
  bool in_range = access->has_index && stride ? index < descriptor[2] : offset < descriptor[2];
  return (struct place){in_range ? IN_GLOBAL : OUT_OF_RANGE, base + index * stride + offset,
                        .lane = lane};
}

static struct place in_lds(struct wave *wave, uint32_t address, unsigned lane) {
  if (wave->machine->generation == 8 &&
      address >= require_defined(wave, read_scalar(wave, REG_M0, 1), "the LDS limit in M0"))
    fault(wave, "lane %u accesses LDS beyond the limit in M0", lane);
  return (struct place){IN_LDS, address, .lane = lane};
}

static struct place locate(struct wave *wave, const struct access *access, unsigned element,
                           unsigned lane) {
  if (access->space == SPACE_BUFFER)
    return in_buffer(wave, access, lane);
  int32_t offset = access->offset[element];
  uint64_t base = address_part(wave, &access->vector_address, lane) +
                  address_part(wave, &access->scalar_address, 0) +
                  address_part(wave, &access->scalar_offset, 0);
  switch (access->space) {
  case SPACE_SCALAR:
    return (struct place){IN_GLOBAL, (base + offset) & ~(uint64_t)(MIN(access->bytes, 4) - 1),
                          .lane = lane};
  case SPACE_FLAT:
    return in_flat(wave, base, offset, lane);
  case SPACE_SCRATCH:
    return in_flat_scratch(wave, base + offset, lane);
  case SPACE_LDS:
    return in_lds(wave, base + offset, lane);
  default:
    return (struct place){IN_GLOBAL, base + offset, .lane = lane};
  }
}

static uint64_t byte_address(const struct place *place, unsigned byte) {
  if (place->memory == IN_SCRATCH)
    return place->address + swizzle(place->offset + byte, place->lane, place->interleaving);
  return place->address + byte;
}

static bool holds(const struct region *region, uint64_t address) {
  return address - region->address < region->size;
}

static _Noreturn void out_of_bounds(struct wave *wave, const struct place *place, unsigned byte) {
  uint64_t address = byte_address(place, byte);
  if (place->memory == IN_SCRATCH)
    fault(wave, "lane %u accesses private address %" PRId64 ", outside its %zu bytes of scratch",
          place->lane, (int64_t)(address - wave->scratch.address) / (4 * wave->size) * 4,
          wave->scratch.size / wave->size);
  fault(wave, "lane %u accesses 0x%" PRIx64 ", outside LDS", place->lane, address);
}

/* NULL for global memory, and beyond a buffer descriptor's range. */
static const struct region *find_region(struct wave *wave, const struct place *place) {
  if (place->memory == IN_GLOBAL || place->memory == OUT_OF_RANGE)
    return NULL;
  uint64_t address = byte_address(place, 0);
  if (place->memory == IN_SCRATCH && holds(&wave->scratch, address))
    return &wave->scratch;
  if (place->memory == IN_LDS && holds(&wave->machine->lds, address))
    return &wave->machine->lds;
  out_of_bounds(wave, place, 0);
}

/* The compiler widens aligned loads, so one may run past the end of its region. It reads poison
 * there. */
static struct value load(struct wave *wave, const struct region *region, const struct place *place,
                         unsigned first, unsigned bytes) {
  if (place->memory == IN_GLOBAL)
    return global_load(wave, place->lane, place->address + first, bytes);
  struct value value = known(0);
  for (unsigned i = 0; region && i < bytes; i++) {
    uint64_t at = byte_address(place, first + i) - region->address;
    uint8_t defined = at >= region->size ? 0 : region->defined ? region->defined[at] : 0xff;
    value.bits |= defined ? (uint64_t)region->bytes[at] << 8 * i : 0;
    value.poison |= (uint64_t)(uint8_t)~defined << 8 * i;
  }
  return value;
}

static void store(struct wave *wave, const struct region *region, const struct place *place,
                  unsigned first, unsigned bytes, struct value value) {
  if (place->memory == IN_GLOBAL)
    global_store(wave, place->lane, place->address + first, bytes, value);
  for (unsigned i = 0; region && i < bytes; i++) {
    uint64_t at = byte_address(place, first + i) - region->address;
    if (at >= region->size)
      out_of_bounds(wave, place, first + i);
    region->bytes[at] = value.bits >> 8 * i;
    if (region->defined)
      region->defined[at] = ~value.poison >> 8 * i;
  }
}

static void load_registers(struct wave *wave, const struct access *access, unsigned element,
                           const struct region *region, const struct place *place) {
  unsigned dwords = (access->bytes + 3) / 4, bytes = MIN(access->bytes, 4);
  for (unsigned i = 0; i < dwords && access->dst.kind != OPERAND_ABSENT; i++) {
    struct dword *dst = register_dword(wave, &access->dst, element * dwords + i, place->lane);
    struct value value =
        value_extend(load(wave, region, place, 4 * i, bytes), 8 * bytes, access->is_signed);
    *dst =
        narrow(access->is_d16 ? value_insert(widen(*dst), value, access->half_offset, 16) : value);
  }
}

static void store_registers(struct wave *wave, const struct access *access, unsigned element,
                            const struct region *region, const struct place *place) {
  for (unsigned i = 0; 4 * i < access->bytes; i++) {
    struct value value = widen(*register_dword(wave, &access->data[element], i, place->lane));
    store(wave, region, place, 4 * i, MIN(access->bytes, 4),
          value_shr(value, access->half_offset, false));
  }
}

static void update_atomically(struct wave *wave, const struct access *access,
                              const struct region *region, const struct place *place) {
  const struct alu_part *update = &access->update;
  struct value old = load(wave, region, place, 0, access->bytes);
  struct lane_inputs inputs = {.src = {old, read_operand(wave, &access->data[0], place->lane),
                                       read_operand(wave, &access->data[1], place->lane)},
                               .generation = wave->machine->generation,
                               .mode = wave->scalars[REG_MODE].bits};
  if (update->opcode->traits & REVERSED)
    inputs.src[0] = inputs.src[1];
  for (unsigned i = 0; i < MAX_SOURCES; i++)
    inputs.src[i] =
        value_extend(inputs.src[i], 8 * access->bytes, update->dst.type->class == SIGNED);
  store(wave, region, place, 0, access->bytes, evaluate(update, &inputs).result);
  write_operand(wave, &access->dst, place->lane, old);
}

static void report_place(struct wave *wave, const struct access *access,
                         const struct place *place) {
  bool is_store = access->kind != ACCESS_LOAD;
  if (place->memory == IN_SCRATCH)
    report_access(wave, place->lane, MEMORY_SCRATCH,
                  (place->address - wave->scratch.address) / wave->size + place->offset,
                  access->bytes, is_store);
  else if (place->memory != OUT_OF_RANGE)
    report_access(wave, place->lane, place->memory == IN_LDS ? MEMORY_LDS : MEMORY_GLOBAL,
                  place->address, access->bytes, is_store);
}

void execute_access(struct wave *wave, const struct instr *instr) {
  const struct access *access = &instr->access;
  for (uint64_t lanes = access->space == SPACE_SCALAR ? 1 : active_lanes(wave); lanes;) {
    unsigned lane = take_lane(&lanes);
    /* Both addresses come first, because a load may overwrite its address register. */
    struct place places[2];
    unsigned count = MIN(access->count, G_N_ELEMENTS(places));
    for (unsigned i = 0; i < count; i++)
      places[i] = locate(wave, access, i, lane);
    for (unsigned i = 0; i < count; i++) {
      /* Beyond a buffer descriptor's range, loads give 0 and stores are dropped. */
      const struct region *region = find_region(wave, &places[i]);
      report_place(wave, access, &places[i]);
      if (access->kind == ACCESS_LOAD)
        load_registers(wave, access, i, region, &places[i]);
      else if (access->kind == ACCESS_STORE)
        store_registers(wave, access, i, region, &places[i]);
      else
        update_atomically(wave, access, region, &places[i]);
    }
  }
}
