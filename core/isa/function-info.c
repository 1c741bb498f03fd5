/* What only the backend's machineFunctionInfo knows. LLVM writes it as YAML, with one `key: value`
 * to a line. */
#include "core/isa/function.h"
#include "shim/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct reader {
  const struct function *fn;
  const char *yaml;
};

/* The text of a value, or NULL. */
static const char *find_field(const struct reader *reader, const char *key) {
  size_t length = strlen(key);
  for (const char *at = strstr(reader->yaml, key); at; at = strstr(at + length, key))
    if (at > reader->yaml && strchr(" \n", at[-1]) && at[length] == ':')
      return at + length + 1 + strspn(at + length + 1, " '");
  return NULL;
}

/* A guess could be wrong code, so a missing key is an error. */
static const char *field(const struct reader *reader, const char *key) {
  const char *value = find_field(reader, key);
  if (value)
    return value;
  char message[128];
  snprintf(message, sizeof message,
           "gcnpasses needs `%s`, which this LLVM's machineFunctionInfo lacks", key);
  MIREmitError(reader->fn->ref, message);
  return "";
}

/* The pass goes on after an error, so the caller says which answer allows the least. */
static bool flag_field(const struct reader *reader, const char *key, bool unless_stated) {
  const char *value = field(reader, key);
  return *value == 't' || (*value != 'f' && unless_stated);
}

/* The first SGPR of the named register, or 0 for a placeholder such as $sp_reg. */
static unsigned sgpr_field(const struct reader *reader, const char *key) {
  static const char prefix[] = "$sgpr";
  const char *name = field(reader, key);
  if (strncmp(name, prefix, strlen(prefix)) != 0)
    return 0;
  return SGPR0 + strtoul(name + strlen(prefix), NULL, 10);
}

/* The index of the named stack object, or -1. LLVM leaves the key out where there is none. */
static int object_field(const struct reader *reader, const char *key) {
  static const char prefix[] = "%stack.";
  const char *name = find_field(reader, key);
  if (!name || strncmp(name, prefix, strlen(prefix)) != 0)
    return -1;
  return (int)strtol(name + strlen(prefix), NULL, 10);
}

const struct function_info *function_info(struct function *fn) {
  if (fn->has_info)
    return &fn->info;
  char *yaml = MIRCopyFunctionInfo(fn->ref);
  const struct reader reader = {fn, yaml};
  unsigned resource = sgpr_field(&reader, "scratchRSrcReg");
  unsigned frame = sgpr_field(&reader, "frameOffsetReg");
  unsigned stack = sgpr_field(&reader, "stackPtrOffsetReg");
  fn->info = (struct function_info){
      .is_entry = flag_field(&reader, "isEntryFunction", false),
      .ieee_mode = flag_field(&reader, "ieee", true),
      .no_signed_zeros = flag_field(&reader, "noSignedZerosFPMath", false),
      .f32_denormal_results = flag_field(&reader, "fp32-output-denormals", true),
      .f64_f16_denormal_results = flag_field(&reader, "fp64-fp16-output-denormals", true),
      .scratch_resource =
          resource ? MIRGetSuperRegister(fn->ref, resource, SUB0, RC_SGPR_128) : PRIVATE_RSRC_REG,
      .frame_pointer = frame ? frame : FP_REG,
      .stack_pointer = stack ? stack : SP_REG,
      .emergency_slot = object_field(&reader, "scavengeFI"),
      .occupancy = strtoul(field(&reader, "occupancy"), NULL, 10),
  };
  LLVMDisposeMessage(yaml);
  fn->has_info = true;
  return &fn->info;
}
