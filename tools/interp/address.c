#include "address.h"

static uint64_t address_part(struct wave *wave, const struct operand *operand, unsigned lane) {
  return require_defined(wave, read_operand(wave, operand, lane), "an address");
}

static uint32_t address_dword(struct wave *wave, const struct operand *operand, unsigned index,
                              unsigned lane) {
  return require_defined(wave, read_dword(wave, operand, index, lane), "an address");
}

static bool has_descriptor(const struct access *access) {
  return access->space == SPACE_BUFFER || access->space == SPACE_SCALAR_BUFFER;
}

void begin_addressing(struct wave *wave, const struct access *access,
                      struct addressing *addressing) {
  *addressing = (struct addressing){.access = access};
  uint64_t offset = address_part(wave, &access->scalar_offset, 0);
  if (!has_descriptor(access)) {
    addressing->base = address_part(wave, &access->scalar_address, 0) +
                       offset * (access->scales_offset ? access->bytes : 1);
    return;
  }
  /* A scalar load ignores the descriptor's last dword. */
  for (unsigned i = 0; i < (access->space == SPACE_BUFFER ? 4 : 3); i++)
    addressing->descriptor[i] = address_dword(wave, &access->scalar_address, i, 0);
  addressing->base = addressing->descriptor[0] | (uint64_t)(addressing->descriptor[1] & 0xffff)
                                                     << 32;
  addressing->scalar_offset = offset;
}

static void in_flat_scratch(struct wave *wave, uint32_t offset, struct place *place) {
  /* gfx8 keeps an offset in units of 256 bytes in the high half. Later chips keep an address. */
  struct operand base = scalar_register(REG_FLAT_SCRATCH, 2);
  place->memory = MEMORY_SCRATCH;
  place->address = wave->machine->generation == 8
                       ? SCRATCH_ADDRESS + ((uint64_t)address_dword(wave, &base, 1, 0) << 8)
                       : address_part(wave, &base, 0);
  place->offset = offset;
  place->interleaving = wave->size;
}

static void in_lds(struct wave *wave, uint32_t address, struct place *place) {
  if (wave->machine->generation == 8 &&
      address >= require_defined(wave, read_scalar(wave, REG_M0, 1), "the LDS limit in M0"))
    fault(wave, "lane %u accesses LDS beyond the limit in M0", place->lane);
  place->memory = MEMORY_LDS;
  place->address = address;
}

/* The aperture is chosen before the instruction's offset is added. */
static void in_flat(struct wave *wave, uint64_t base, int32_t offset, struct place *place) {
  uint64_t aperture = base & ~(uint64_t)UINT32_MAX;
  place->address = base + offset;
  if (aperture == PRIVATE_APERTURE) {
    in_flat_scratch(wave, base + offset, place);
  } else if (aperture == SHARED_APERTURE) {
    place->memory = MEMORY_LDS;
    place->address &= UINT32_MAX;
  }
}

/* The range is checked for each dword. */
static void limit_bytes(struct place *place, uint64_t offset, uint64_t size) {
  uint64_t room = offset < size ? size - offset : 0;
  if (room < place->bytes)
    place->bytes = room & ~UINT64_C(3);
}

static unsigned stride_of(const struct addressing *addressing) {
  return addressing->descriptor[1] >> 16 & 0x3fff;
}

static void in_scalar_buffer(const struct addressing *addressing, struct place *place) {
  const struct access *access = addressing->access;
  uint64_t offset = (uint64_t)addressing->scalar_offset + access->offset[0];
  limit_bytes(place, offset, (uint64_t)addressing->descriptor[2] * MAX(stride_of(addressing), 1));
  place->address = addressing->base + offset;
}

/* Swizzling is modelled for scratch only. */
static bool is_scratch(const struct addressing *addressing) {
  return (addressing->descriptor[1] & BUFFER_SWIZZLED) &&
         (addressing->base + (UINT64_C(1) << 39)) >> 40 == SCRATCH_ADDRESS >> 40;
}

static void in_buffer(struct wave *wave, const struct addressing *addressing, struct place *place) {
  const struct access *access = addressing->access;
  const uint32_t *descriptor = addressing->descriptor;
  uint32_t offset = access->offset[0];
  if (access->has_offset)
    offset += address_dword(wave, &access->vector_address, access->has_index, place->lane);
  place->address = addressing->base + addressing->scalar_offset;
  if (is_scratch(addressing)) {
    place->memory = MEMORY_SCRATCH;
    place->offset = offset;
    place->interleaving = 8 << (descriptor[3] >> BUFFER_INDEX_STRIDE_SHIFT & 3);
    return;
  }
  uint64_t stride = stride_of(addressing);
  uint32_t index =
      access->has_index ? address_dword(wave, &access->vector_address, 0, place->lane) : 0;
  place->address += index * stride + offset;
  if (!access->has_index || !stride)
    limit_bytes(place, offset, descriptor[2]);
  else if (index >= descriptor[2])
    place->bytes = 0;
}

static uint64_t lane_base(struct wave *wave, const struct addressing *addressing, unsigned lane) {
  const struct access *access = addressing->access;
  uint64_t part = address_part(wave, &access->vector_address, lane);
  if (access->has_signed_offset)
    part = (uint64_t)(int32_t)part;
  return addressing->base + part * (access->scales_offset ? access->bytes : 1);
}

struct place locate(struct wave *wave, const struct addressing *addressing, unsigned element,
                    unsigned lane) {
  const struct access *access = addressing->access;
  struct place place = {.memory = MEMORY_GLOBAL, .lane = lane, .bytes = access->bytes};
  int32_t offset = access->offset[element];
  switch (access->space) {
  case SPACE_BUFFER:
    in_buffer(wave, addressing, &place);
    break;
  case SPACE_SCALAR_BUFFER:
    in_scalar_buffer(addressing, &place);
    break;
  case SPACE_FLAT:
    in_flat(wave, lane_base(wave, addressing, lane), offset, &place);
    break;
  case SPACE_SCRATCH:
    in_flat_scratch(wave, lane_base(wave, addressing, lane) + offset, &place);
    break;
  case SPACE_LDS:
    in_lds(wave, lane_base(wave, addressing, lane) + offset, &place);
    break;
  default:
    place.address = lane_base(wave, addressing, lane) + offset;
  }
  if (is_scalar_access(access))
    place.address &= ~(uint64_t)(MIN(access->bytes, 4) - 1);
  return place;
}
