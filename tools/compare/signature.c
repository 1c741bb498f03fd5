#include "signature.h"

#include "llvm-bridge.h"
#include "types.h"

#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <string.h>

enum {
  GFX_CONVENTION = 100, /* amdgpu_gfx, for which LLVM-C has no name. */
  PIXEL_INPUTS = 16,
  CLASSES_NOT_FINITE = 0x207, /* In `nofpclass`. */
};

struct signatures {
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMTargetDataRef layout;
};

/* A module need not state its layout. */
static LLVMTargetDataRef amdgpu_layout(void) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMTargetMachineRef machine =
      LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), "amdgcn-amd-amdhsa", "", "",
                              LLVMCodeGenLevelNone, LLVMRelocDefault, LLVMCodeModelDefault);
  LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
  LLVMDisposeTargetMachine(machine);
  return layout;
}

struct signatures *signatures_read(GBytes *module, char **error) {
  struct signatures *signatures = g_new0(struct signatures, 1);
  signatures->context = LLVMContextCreate();
  signatures->layout = amdgpu_layout();
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
      g_bytes_get_data(module, NULL), g_bytes_get_size(module), "the module");
  char *message = NULL;
  if (LLVMParseIRInContext2(signatures->context, buffer, &signatures->module, &message)) {
    set_error(error, "cannot read %.*s", (int)strcspn(message, "\n"), message);
    g_clear_pointer(&signatures, signatures_free);
  }
  LLVMDisposeMessage(message);
  LLVMDisposeMemoryBuffer(buffer);
  return signatures;
}

void signatures_free(struct signatures *signatures) {
  if (!signatures)
    return;
  LLVMDisposeTargetData(signatures->layout);
  LLVMContextDispose(signatures->context);
  g_free(signatures);
}

LLVMModuleRef signatures_module(const struct signatures *signatures) {
  return signatures->module;
}

/* The symbol of a private function has a prefix. */
static LLVMValueRef find_function(const struct signatures *signatures, const char *name) {
  if (!signatures)
    return NULL;
  LLVMValueRef function = LLVMGetNamedFunction(signatures->module, name);
  if (!function && g_str_has_prefix(name, ".L"))
    function = LLVMGetNamedFunction(signatures->module, name + 2);
  LLVMValueRef alias = LLVMGetNamedGlobalAlias(signatures->module, name, strlen(name));
  return alias ? LLVMIsAFunction(LLVMAliasGetAliasee(alias)) : function;
}

/* Attributes */

static LLVMAttributeRef attribute(LLVMValueRef function, unsigned index, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index,
                                     LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

/* The caller frees the text, which is `fallback` where the function lacks the attribute. */
static char *setting(LLVMValueRef function, const char *name, const char *fallback) {
  LLVMAttributeRef found =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
  unsigned length = 0;
  const char *text = found ? LLVMGetStringAttributeValue(found, &length) : NULL;
  return length ? g_strndup(text, length) : g_strdup(fallback);
}

static bool is_on(LLVMValueRef function, const char *name, bool fallback) {
  g_autofree char *text = setting(function, name, fallback ? "true" : "false");
  return g_str_equal(text, "true");
}

/* "RESULTS,INPUTS" or one word for both. Bit 0 keeps denormal inputs, and bit 1 results. */
static unsigned denormal_mode(const char *text) {
  const char *comma = strchr(text, ',');
  return (g_str_has_prefix(text, "preserve-sign") ? 0 : 2) |
         (g_str_has_prefix(comma ? comma + 1 : text, "preserve-sign") ? 0 : 1);
}

static uint32_t float_mode(LLVMValueRef function, enum function_kind kind) {
  g_autofree char *all = setting(function, "denormal-fp-math", "ieee");
  g_autofree char *single = setting(function, "denormal-fp-math-f32", all);
  return denormal_mode(single) << MODE_DENORMALS_F32_SHIFT |
         denormal_mode(all) << MODE_DENORMALS_F16_F64_SHIFT |
         is_on(function, "amdgpu-dx10-clamp", true) * MODE_DX10_CLAMP |
         is_on(function, "amdgpu-ieee", kind != SHADER) * MODE_IEEE;
}

/* What a parameter's attributes promise of each of its fields. */
static struct field model_of(LLVMValueRef function, unsigned argument, unsigned offset) {
  LLVMAttributeRef classes = attribute(function, argument + 1, "nofpclass");
  struct field model = {
      .argument = argument,
      .offset = offset,
      .sign_extends = attribute(function, argument + 1, "signext"),
      .is_finite = (classes && LLVMGetEnumAttributeValue(classes) & CLASSES_NOT_FINITE) ||
                   is_on(function, "no-nans-fp-math", false),
  };
  parameter_range(LLVMGetParam(function, argument), &model.range_first, &model.range_count);
  return model;
}

static void add_fields(struct interface *interface, const GArray *fields) {
  for (unsigned i = 0; i < fields->len; i++)
    add_field(interface, *field_at(fields, i));
}

/* Kernels */

bool add_typed_argument(const struct signatures *signatures, const char *kernel, unsigned argument,
                        unsigned offset, unsigned size, struct interface *interface) {
  LLVMValueRef function = find_function(signatures, kernel);
  if (!function || argument >= LLVMCountParams(function))
    return false;
  LLVMAttributeRef byref = attribute(function, argument + 1, "byref");
  LLVMTypeRef type =
      byref ? LLVMGetTypeAttributeValue(byref) : LLVMTypeOf(LLVMGetParam(function, argument));
  if (LLVMABISizeOfType(signatures->layout, type) != size)
    return false;
  g_autoptr(GArray) fields = g_array_new(false, false, sizeof(struct field));
  fields_in_memory(fields, signatures->layout, type, model_of(function, argument, offset));
  add_fields(interface, fields);
  return true;
}

unsigned least_work_items(const struct signatures *signatures, const char *kernel) {
  LLVMValueRef function = find_function(signatures, kernel);
  g_autofree char *range = function ? setting(function, "amdgpu-flat-work-group-size", "1") : NULL;
  return range ? CLAMP(g_ascii_strtoull(range, NULL, 10), 1, MAX_WORKGROUP_SIZE) : 1;
}

/* Calling conventions */

struct allocator {
  struct interface *interface;
  unsigned next_sgpr, next_vgpr;
  unsigned sgpr_end, vgpr_end;
  unsigned pixel_inputs;
};

static struct carrier next_carrier(struct allocator *allocator, bool in_sgpr) {
  struct interface *interface = allocator->interface;
  /* s4 to s15 hold the implicit arguments. */
  if (interface->kind == CALLABLE && !interface->uses_gfx_convention && allocator->next_sgpr == 4)
    allocator->next_sgpr = 16;
  if (in_sgpr && allocator->next_sgpr < allocator->sgpr_end)
    return (struct carrier){.place = IN_SGPR, .index = allocator->next_sgpr++};
  if (!(in_sgpr && interface->uses_gfx_convention) && allocator->next_vgpr < allocator->vgpr_end)
    return (struct carrier){.place = IN_VGPR, .index = allocator->next_vgpr++};
  interface->stack_size += 4;
  return (struct carrier){.place = ON_STACK, .index = interface->stack_size - 4};
}

/* Says which bits of the carriers a list of fields occupies. */
static void mark_fields(GArray *carriers, const GArray *fields, bool is_extended) {
  for (unsigned i = 0; i < fields->len; i++) {
    const struct field *field = field_at(fields, i);
    uint64_t mask = low_mask(is_extended ? MAX(field->bits, 32) : field->bits)
                    << field->offset % 4 * 8;
    for (unsigned at = field->offset / 4; mask && at < carriers->len; at++, mask >>= 32) {
      g_array_index(carriers, struct carrier, at).mask |= (uint32_t)mask;
      g_array_index(carriers, struct carrier, at).is_address = field->kind == FIELD_PRIVATE_POINTER;
    }
  }
}

static bool is_extended(LLVMValueRef function, unsigned index) {
  return attribute(function, index, "zeroext") || attribute(function, index, "signext");
}

/* The hardware leaves out those of a pixel shader's inputs that it does not use. */
static bool is_left_out(struct allocator *allocator, LLVMValueRef function, unsigned argument) {
  if (LLVMGetFunctionCallConv(function) != LLVMAMDGPUPSCallConv ||
      attribute(function, argument + 1, "inreg") || allocator->pixel_inputs >= PIXEL_INPUTS)
    return false;
  g_autofree char *forced = setting(function, "InitialPSInputAddr", "0");
  return !(g_ascii_strtoull(forced, NULL, 0) >> allocator->pixel_inputs++ & 1) &&
         !LLVMGetFirstUse(LLVMGetParam(function, argument));
}

static void add_parameter(struct allocator *allocator, LLVMTargetDataRef layout,
                          LLVMValueRef function, unsigned argument) {
  struct interface *interface = allocator->interface;
  GArray *carriers = interface->parameters;
  struct field model = model_of(function, argument, 4 * carriers->len);
  g_autoptr(GArray) fields = g_array_new(false, false, sizeof(struct field));
  LLVMAttributeRef byval = attribute(function, argument + 1, "byval");
  if (byval) {
    LLVMTypeRef type = LLVMGetTypeAttributeValue(byval);
    LLVMAttributeRef stated = attribute(function, argument + 1, "align");
    unsigned alignment =
        stated ? LLVMGetEnumAttributeValue(stated) : LLVMABIAlignmentOfType(layout, type);
    interface->stack_size = (interface->stack_size + alignment - 1) / alignment * alignment;
    fields_in_memory(fields, layout, type, model);
    struct allocator stack_only = {.interface = interface};
    for (uint64_t at = 0; at < MIN(LLVMABISizeOfType(layout, type), MAX_ARGUMENTS_SIZE); at += 4)
      g_array_append_vals(carriers, (struct carrier[]){next_carrier(&stack_only, false)}, 1);
  } else {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, argument));
    bool in_sgpr = attribute(function, argument + 1, "inreg");
    unsigned end = fields_in_registers(fields, layout, type, model);
    while (4 * carriers->len < end)
      g_array_append_vals(carriers, (struct carrier[]){next_carrier(allocator, in_sgpr)}, 1);
  }
  mark_fields(carriers, fields, is_extended(function, argument + 1));
  add_fields(interface, fields);
}

/* Results that do not fit in registers go through a pointer, which becomes the first parameter. */
static void add_result_pointer(struct allocator *allocator) {
  struct carrier carrier = next_carrier(allocator, false);
  carrier.mask = UINT32_MAX;
  carrier.is_address = true;
  g_array_append_val(allocator->interface->parameters, carrier);
  g_array_set_size(allocator->interface->result_fields, 0);
  add_field(allocator->interface,
            (struct field){.kind = FIELD_PRIVATE_POINTER, .argument = UINT_MAX, .bits = 32});
}

/* A shader returns integers in SGPRs. Everything else comes back in VGPRs. */
static void add_results(struct allocator *allocator, LLVMTargetDataRef layout,
                        LLVMValueRef function) {
  struct interface *interface = allocator->interface;
  const GArray *fields = interface->result_fields;
  struct field model = {.sign_extends = attribute(function, LLVMAttributeReturnIndex, "signext")};
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  unsigned dwords = fields_in_registers(interface->result_fields, layout, type, model) / 4;
  if (interface->kind == CALLABLE && dwords > (interface->uses_gfx_convention ? 136 : 32)) {
    add_result_pointer(allocator);
    return;
  }
  struct allocator registers = {interface, .sgpr_end = SGPR_COUNT, .vgpr_end = VGPR_COUNT};
  for (unsigned i = 0; i < fields->len; i++) {
    const struct field *field = field_at(fields, i);
    bool in_sgpr = interface->kind == SHADER && (field->kind != FIELD_FLOAT || field->bits == 64);
    while (32 * interface->results->len < 8 * field->offset + field->bits)
      g_array_append_vals(interface->results, (struct carrier[]){next_carrier(&registers, in_sgpr)},
                          1);
  }
  mark_fields(interface->results, fields, is_extended(function, LLVMAttributeReturnIndex));
  interface->returns_to_epilog = interface->kind == SHADER && dwords > 0;
}

static struct interface *interface_of_convention(unsigned convention) {
  switch (convention) {
  case LLVMCCallConv:
  case LLVMFastCallConv:
  case LLVMColdCallConv:
  case GFX_CONVENTION:
    return interface_new(CALLABLE);
  case LLVMAMDGPUVSCallConv:
  case LLVMAMDGPUGSCallConv:
  case LLVMAMDGPUPSCallConv:
  case LLVMAMDGPUCSCallConv:
  case LLVMAMDGPUHSCallConv:
  case LLVMAMDGPULSCallConv:
  case LLVMAMDGPUESCallConv:
    return interface_new(SHADER);
  default:
    return NULL;
  }
}

static void read_attributes(struct interface *interface, LLVMValueRef function) {
  unsigned convention = LLVMGetFunctionCallConv(function);
  LLVMLinkage linkage = LLVMGetLinkage(function);
  interface->uses_gfx_convention = convention == GFX_CONVENTION;
  interface->is_compute_shader = convention == LLVMAMDGPUCSCallConv;
  interface->merges_stages =
      convention == LLVMAMDGPUHSCallConv || convention == LLVMAMDGPUGSCallConv;
  interface->saves_registers = linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage;
  interface->mode = float_mode(function, interface->kind);
  interface->features = setting(function, "target-features", "");
}

struct interface *signature_interface(const struct signatures *signatures, const char *name,
                                      bool flat_scratch, char **error) {
  LLVMValueRef function = find_function(signatures, name);
  if (!function) {
    set_error(error, signatures ? "the module has no such function"
                                : "only the module's IR gives its arguments and results");
    return NULL;
  }
  unsigned convention = LLVMGetFunctionCallConv(function);
  struct interface *interface = interface_of_convention(convention);
  if (!interface) {
    set_error(error, convention == LLVMAMDGPUKERNELCallConv || convention == LLVMSPIRKERNELCallConv
                         ? "a kernel runs only if it is compiled for amdgcn-amd-amdhsa"
                         : "its calling convention is not modelled");
    return NULL;
  }
  read_attributes(interface, function);
  struct allocator allocator = {interface, .sgpr_end = 44, .vgpr_end = 136};
  if (interface->uses_gfx_convention)
    allocator = (struct allocator){interface, .next_sgpr = 4, .sgpr_end = 30, .vgpr_end = 32};
  else if (interface->kind == CALLABLE)
    allocator = (struct allocator){interface, .next_sgpr = flat_scratch ? 0 : 4, .sgpr_end = 30,
                                   .vgpr_end = WORKITEM_IDS_VGPR};
  add_results(&allocator, signatures->layout, function);
  for (unsigned i = 0; i < LLVMCountParams(function); i++) {
    size_t length;
    const char *parameter = LLVMGetValueName2(LLVMGetParam(function, i), &length);
    g_ptr_array_add(interface->names, g_strndup(parameter, length));
    if (!is_left_out(&allocator, function, i))
      add_parameter(&allocator, signatures->layout, function, i);
  }
  if (MAX(interface->size, interface->stack_size) >= MAX_ARGUMENTS_SIZE) {
    set_error(error, "its arguments take %d bytes or more", MAX_ARGUMENTS_SIZE);
    g_clear_pointer(&interface, interface_free);
  }
  return interface;
}
