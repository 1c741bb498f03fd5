/* Executes loads, stores and atomics: moves each lane's bytes between its place and its registers.
 */
#include "address.h"
#include "execute.h"

#include <inttypes.h>

/* LDS and scratch */

static uint64_t byte_address(const struct place *place, unsigned byte) {
  if (place->memory == MEMORY_SCRATCH)
    return place->address + swizzle(place->offset + byte, place->lane, place->interleaving);
  return place->address + byte;
}

static const struct region *region_of(const struct wave *wave, const struct place *place) {
  return place->memory == MEMORY_LDS ? &wave->machine->lds : &wave->scratch;
}

static _Noreturn void out_of_bounds(struct wave *wave, const struct place *place, unsigned byte) {
  uint64_t address = byte_address(place, byte);
  if (place->memory == MEMORY_SCRATCH)
    fault(wave, "lane %u accesses private address %" PRId64 ", outside its %zu bytes of scratch",
          place->lane, (int64_t)(address - wave->scratch.address) / (4 * wave->size) * 4,
          wave->scratch.size / wave->size);
  fault(wave, "lane %u accesses 0x%" PRIx64 ", outside LDS", place->lane, address);
}

/* Checks that the access begins within its memory, and tells the observer. */
static void begin_access(struct wave *wave, const struct place *place, bool is_store) {
  uint64_t address = place->address;
  if (place->memory != MEMORY_GLOBAL) {
    const struct region *region = region_of(wave, place);
    if (byte_address(place, 0) - region->address >= region->size)
      out_of_bounds(wave, place, 0);
  }
  if (place->memory == MEMORY_SCRATCH)
    address = (address - wave->scratch.address) / wave->size + place->offset;
  if (place->bytes)
    report_access(wave, place->lane, place->memory, address, place->bytes, is_store);
}

static bool is_whole_dword(const struct region *region, const struct place *place, uint64_t at,
                           unsigned bytes) {
  return bytes == 4 && at < region->size && region->size - at >= 4 &&
         (place->memory == MEMORY_LDS || place->offset % 4 == 0);
}

/* Beyond a buffer descriptor's range, a load gives 0. The compiler widens aligned loads, so one may
 * also run past the end of its region. It reads poison there. */
static struct value load(struct wave *wave, const struct place *place, unsigned first,
                         unsigned bytes) {
  if (first + bytes > place->bytes)
    return known(0);
  if (place->memory == MEMORY_GLOBAL)
    return global_load(wave, place->lane, place->address + first, bytes);
  const struct region *region = region_of(wave, place);
  uint64_t at = byte_address(place, first) - region->address;
  if (is_whole_dword(region, place, at, bytes)) {
    uint32_t bits, defined;
    memcpy(&bits, region->bytes + at, 4);
    memcpy(&defined, region->defined + at, 4);
    return (struct value){bits & defined, ~defined};
  }
  struct value value = known(0);
  for (unsigned i = 0; i < bytes; i++) {
    at = byte_address(place, first + i) - region->address;
    uint8_t defined = at < region->size ? region->defined[at] : 0;
    value.bits |= defined ? (uint64_t)region->bytes[at] << 8 * i : 0;
    value.poison |= (uint64_t)(uint8_t)~defined << 8 * i;
  }
  return value;
}

/* Beyond a buffer descriptor's range, a store is dropped. */
static void store(struct wave *wave, const struct place *place, unsigned first, unsigned bytes,
                  struct value value) {
  if (first + bytes > place->bytes)
    return;
  if (place->memory == MEMORY_GLOBAL) {
    global_store(wave, place->lane, place->address + first, bytes,
                 value_field(value, 0, 8 * bytes));
    return;
  }
  const struct region *region = region_of(wave, place);
  uint64_t at = byte_address(place, first) - region->address;
  if (is_whole_dword(region, place, at, bytes)) {
    uint32_t bits = value.bits, defined = ~value.poison;
    memcpy(region->bytes + at, &bits, 4);
    memcpy(region->defined + at, &defined, 4);
    return;
  }
  for (unsigned i = 0; i < bytes; i++) {
    at = byte_address(place, first + i) - region->address;
    if (at >= region->size)
      out_of_bounds(wave, place, first + i);
    region->bytes[at] = value.bits >> 8 * i;
    region->defined[at] = ~value.poison >> 8 * i;
  }
}

/* One lane */

static struct value load_dword(struct wave *wave, const struct access *access,
                               const struct place *place, unsigned index) {
  unsigned bytes = MIN(access->bytes, 4);
  return value_extend(load(wave, place, 4 * index, bytes), 8 * bytes, access->is_signed);
}

static void load_registers(struct wave *wave, const struct access *access, unsigned element,
                           const struct place *place) {
  unsigned dwords = (access->bytes + 3) / 4;
  for (unsigned i = 0; i < dwords && access->dst.kind != OPERAND_ABSENT; i++) {
    struct value value = load_dword(wave, access, place, i);
    if (access->is_d16)
      write_bits(wave, &access->dst, place->lane, access->half_offset, 16, value);
    else
      write_dword(wave, &access->dst, element * dwords + i, place->lane, value);
  }
}

/* The lanes' data lies side by side from M0 on, with three dwords padded to four. */
static void load_to_lds(struct wave *wave, const struct access *access, const struct place *place) {
  unsigned dwords = (access->bytes + 3) / 4;
  uint32_t base =
      require_defined(wave, value_field(read_scalar(wave, REG_M0, 1), 0, 18), "an address");
  struct place target = {.memory = MEMORY_LDS, .lane = place->lane, .bytes = 4 * dwords};
  target.address = base + access->offset[0] + place->lane * (dwords == 1 ? 4 : 16);
  begin_access(wave, &target, true);
  for (unsigned i = 0; i < dwords; i++)
    store(wave, &target, 4 * i, 4, load_dword(wave, access, place, i));
}

static void store_registers(struct wave *wave, const struct access *access, unsigned element,
                            const struct place *place) {
  for (unsigned i = 0; 4 * i < access->bytes; i++) {
    struct value value = read_dword(wave, &access->data[element], i, place->lane);
    store(wave, place, 4 * i, MIN(access->bytes, 4), value_shr(value, access->half_offset, false));
  }
}

static void update_atomically(struct wave *wave, const struct access *access,
                              const struct place *place) {
  const struct alu_part *update = &access->update;
  const struct type *type = update->dst.type;
  struct value old = load(wave, place, 0, access->bytes), new = known(0);
  struct value sources[] = {old, read_operand(wave, &access->data[0], place->lane),
                            read_operand(wave, &access->data[1], place->lane)};
  struct lane_inputs inputs = {.generation = wave->machine->generation,
                               .mode = wave->scalars[REG_MODE].bits};
  for (unsigned offset = 0; offset < 8 * access->bytes; offset += type->bits) {
    for (unsigned i = 0; i < G_N_ELEMENTS(sources); i++)
      inputs.src[i < 2 && (update->opcode->traits & REVERSED) ? 1 - i : i] =
          value_extend(value_shr(sources[i], offset, false), type->bits, type->class == SIGNED);
    new = value_insert(new, evaluate(update, &inputs).result, offset, type->bits);
  }
  store(wave, place, 0, access->bytes, new);
  write_operand(wave, &access->dst, place->lane, old);
}

/* Formats are not modelled. An element is a hash of its place and of its format. */
static void move_formatted(struct wave *wave, const struct addressing *addressing,
                           const struct place *place) {
  const struct access *access = addressing->access;
  uint64_t format = (uint64_t)access->format_hash << 32 | addressing->descriptor[3];
  struct value key = value_hash(value_hash(known(0), known(format)), known(place->address));
  bool is_load = access->kind == ACCESS_LOAD;
  const struct operand *data = is_load ? &access->dst : &access->data[0];
  unsigned width = access->is_d16 ? 16 : 32;
  for (unsigned i = 0; i < access->components; i++) {
    unsigned offset = access->half_offset + component_offset(data, access->components, i);
    if (is_load)
      write_bits(wave, data, place->lane, offset, width,
                 place->bytes ? modest_dword(value_hash(key, known(i))) : known(0));
    else if (place->bytes)
      report_output(wave, place->lane, "formatted buffer", key.bits + i,
                    read_bits(wave, data, place->lane, offset, width));
  }
}

static void move(struct wave *wave, const struct addressing *addressing, unsigned element,
                 const struct place *place) {
  const struct access *access = addressing->access;
  if (access->has_status)
    write_dword(wave, &access->dst, access->dst.dwords - 1, place->lane, known(0));
  if (access->components) {
    move_formatted(wave, addressing, place);
    return;
  }
  begin_access(wave, place, access->kind != ACCESS_LOAD);
  if (access->to_lds)
    load_to_lds(wave, access, place);
  else if (access->kind == ACCESS_LOAD)
    load_registers(wave, access, element, place);
  else if (access->kind == ACCESS_STORE)
    store_registers(wave, access, element, place);
  else
    update_atomically(wave, access, place);
}

/* All lanes */

/* What a group of lanes has loaded, in order, is a matrix with a column for each of them. */
static void transpose(struct wave *wave, const struct access *access) {
  enum { MAX_ELEMENTS = 16 };
  unsigned bits = access->transposed_bits, group = access->transposed_lanes;
  unsigned count = 8 * access->bytes / bits;
  struct value elements[MAX_LANES * MAX_ELEMENTS] = {0};
  for (unsigned i = 0; i < wave->size * count; i++)
    elements[i] = read_bits(wave, &access->dst, i / count, i % count * bits, bits);
  for (unsigned lane = 0; lane < wave->size; lane++)
    for (unsigned row = 0; row < count; row++)
      write_bits(wave, &access->dst, lane, row * bits, bits,
                 elements[(lane - lane % group) * count + row * group + lane % group]);
}

void execute_access(struct wave *wave, const struct instr *instr) {
  const struct access *access = &instr->access;
  uint64_t lanes = is_scalar_access(access) ? 1 : active_lanes(wave);
  if (!lanes)
    return;
  if (access->transposed_bits)
    lanes = low_mask(wave->size);
  struct addressing addressing;
  begin_addressing(wave, access, &addressing);
  bool reaches_lds = false;
  while (lanes) {
    unsigned lane = take_lane(&lanes);
    /* Both addresses come first, because a load may overwrite its address register. */
    struct place first = locate(wave, &addressing, 0, lane);
    struct place second = access->count == 2 ? locate(wave, &addressing, 1, lane) : first;
    move(wave, &addressing, 0, &first);
    if (access->count == 2)
      move(wave, &addressing, 1, &second);
    reaches_lds |= first.memory == MEMORY_LDS;
  }
  if (access->transposed_bits)
    transpose(wave, access);
  if (access->space == SPACE_FLAT && reaches_lds)
    await_load_in(wave, instr, QUEUE_LDS);
}
