#include "global.h"

#include "machine.h"

#include <inttypes.h>

static const struct region *region_at(const struct wave *wave, uint64_t address) {
  const GArray *regions = wave->machine->regions;
  for (unsigned i = 0; i < regions->len; i++) {
    const struct region *region = &g_array_index(regions, struct region, i);
    if (address - region->address < region->size)
      return region;
  }
  return NULL;
}

static _Noreturn void outside_buffers(struct wave *wave, unsigned lane, uint64_t address) {
  fault(wave, "lane %u accesses 0x%" PRIx64 ", outside every buffer", lane, address);
}

/* The compiler widens aligned loads, so one may run past the end of its region, but not out of its
 * 64 bytes. It reads poison there. */
bool load_from_regions(const struct wave *wave, uint64_t address, unsigned bytes,
                       struct value *value) {
  const struct region *region = region_at(wave, address);
  if (!region)
    region = region_at(wave, address & ~UINT64_C(63));
  if (!region)
    return false;
  *value = known(0);
  for (unsigned i = 0; i < bytes; i++) {
    uint64_t at = address + i - region->address;
    uint8_t defined = at >= region->size ? 0 : region->defined ? region->defined[at] : 0xff;
    value->bits |= defined ? (uint64_t)region->bytes[at] << 8 * i : 0;
    value->poison |= (uint64_t)(uint8_t)~defined << 8 * i;
  }
  return true;
}

struct value global_load(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes) {
  const struct observer *observer = wave->machine->observer;
  if (observer && observer->load)
    return observer->load(wave, lane, address, bytes);
  struct value value;
  if (!load_from_regions(wave, address, bytes, &value))
    outside_buffers(wave, lane, address);
  return value;
}

void global_store(struct wave *wave, unsigned lane, uint64_t address, unsigned bytes,
                  struct value value) {
  const struct observer *observer = wave->machine->observer;
  if (observer && observer->store) {
    observer->store(wave, lane, address, bytes, value);
    return;
  }
  const struct region *region = region_at(wave, address);
  if (!region)
    outside_buffers(wave, lane, address);
  if (region->is_read_only)
    fault(wave, "lane %u writes to read-only memory", lane);
  if (value.poison & low_mask(8 * bytes))
    fault(wave, "poison reaches global memory from lane %u", lane);
  for (unsigned i = 0; i < bytes; i++) {
    if (address + i - region->address >= region->size)
      outside_buffers(wave, lane, address + i);
    region->bytes[address + i - region->address] = value.bits >> 8 * i;
  }
}

void report_access(struct wave *wave, unsigned lane, enum memory_kind memory, uint64_t address,
                   unsigned bytes, bool is_store) {
  const struct observer *observer = wave->machine->observer;
  if (observer && observer->access)
    observer->access(wave, lane, memory, address, bytes, is_store);
}

void report_output(struct wave *wave, unsigned lane, const char *channel, uint64_t key,
                   struct value value) {
  const struct observer *observer = wave->machine->observer;
  if (observer && observer->output)
    observer->output(wave, lane, channel, key, value);
}

bool leave_code(struct wave *wave) {
  if (wave->pc == RETURN_ADDRESS) {
    wave->status = WAVE_FINISHED;
    return true;
  }
  const char *name = g_hash_table_lookup(wave->machine->object->undefined, &wave->pc);
  if (!name)
    return false;
  const struct observer *observer = wave->machine->observer;
  if (!observer || !observer->call)
    fault(wave, "the object does not define the function '%s'", name);
  observer->call(wave, name);
  return true;
}
