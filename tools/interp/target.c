#include "target.h"

#include <stddef.h>

#define GFX8 8, FAMILY_GFX8, false, false
#define GFX9 9, FAMILY_GFX9, false, false
#define GFX908 9, FAMILY_GFX908, false, false
#define GFX90A 9, FAMILY_GFX90A, false, true
#define GFX942 9, FAMILY_GFX942, true, true
#define GFX950 9, FAMILY_GFX950, true, true
#define GFX10 10, FAMILY_GFX10, false, false
#define GFX11 11, FAMILY_GFX11, true, true
#define GFX12 12, FAMILY_GFX12, true, true
#define GFX1250 12, FAMILY_GFX1250, true, true

static const struct target targets[] = {
    {"gfx801", 0x28, GFX8},           {"gfx802", 0x29, GFX8},
    {"gfx803", 0x2a, GFX8},           {"gfx805", 0x3c, GFX8},
    {"gfx810", 0x2b, GFX8},           {"gfx900", 0x2c, GFX9},
    {"gfx902", 0x2d, GFX9},           {"gfx904", 0x2e, GFX9},
    {"gfx906", 0x2f, GFX9},           {"gfx908", 0x30, GFX908},
    {"gfx909", 0x31, GFX9},           {"gfx90a", 0x3f, GFX90A},
    {"gfx90c", 0x32, GFX9},           {"gfx942", 0x4c, GFX942},
    {"gfx950", 0x4f, GFX950},         {"gfx9-4-generic", 0x5f, GFX942},
    {"gfx9-generic", 0x51, GFX9},     {"gfx1010", 0x33, GFX10},
    {"gfx1011", 0x34, GFX10},         {"gfx1012", 0x35, GFX10},
    {"gfx1013", 0x42, GFX10},         {"gfx1030", 0x36, GFX10},
    {"gfx1031", 0x37, GFX10},         {"gfx1032", 0x38, GFX10},
    {"gfx1033", 0x39, GFX10},         {"gfx1034", 0x3e, GFX10},
    {"gfx1035", 0x3d, GFX10},         {"gfx1036", 0x45, GFX10},
    {"gfx10-1-generic", 0x52, GFX10}, {"gfx10-3-generic", 0x53, GFX10},
    {"gfx1100", 0x41, GFX11},         {"gfx1101", 0x46, GFX11},
    {"gfx1102", 0x47, GFX11},         {"gfx1103", 0x44, GFX11},
    {"gfx1150", 0x43, GFX11},         {"gfx1151", 0x4a, GFX11},
    {"gfx1152", 0x55, GFX11},         {"gfx1153", 0x58, GFX11},
    {"gfx11-generic", 0x54, GFX11},   {"gfx1200", 0x48, GFX12},
    {"gfx1201", 0x4e, GFX12},         {"gfx1250", 0x49, GFX1250},
    {"gfx1251", 0x5a, GFX1250},       {"gfx12-generic", 0x59, GFX12},
};

const struct target *find_target(unsigned elf_number) {
  for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
    if (targets[i].elf_number == elf_number)
      return &targets[i];
  return NULL;
}
