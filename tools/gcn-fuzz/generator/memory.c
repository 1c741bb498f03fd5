/* Stack objects, their addresses, and LDS. Every access is volatile, which keeps the objects from
 * being promoted to registers. */
#include "generator.h"

static LLVMValueRef element_pointer(struct generator *g, struct window window, LLVMValueRef index) {
  if (LLVMIsNull(index))
    return window.pointer;
  return LLVMBuildInBoundsGEP2(g->builder, window.element, window.pointer, &index, 1, "");
}

static LLVMValueRef load(struct generator *g, struct window window, LLVMValueRef index) {
  LLVMValueRef pointer = element_pointer(g, window, index);
  LLVMValueRef result = LLVMBuildLoad2(g->builder, window.element, pointer, "");
  LLVMSetAlignment(result, size_in_bytes(window.element));
  LLVMSetVolatile(result, true);
  g->traits.divergent = true;
  return result;
}

static void store(struct generator *g, struct window window, LLVMValueRef index,
                  LLVMValueRef value) {
  LLVMValueRef result = LLVMBuildStore(g->builder, value, element_pointer(g, window, index));
  LLVMSetAlignment(result, size_in_bytes(window.element));
  LLVMSetVolatile(result, true);
}

static void add_window(struct generator *g, struct window window) {
  g_array_append_val(g->function->windows, window);
}

/* Random contents tell any two elements apart. */
static void initialise_window(struct generator *g, struct window window) {
  for (unsigned i = 0; i < window.count; i++)
    store(g, window, splat(g->i32, i), splat(window.element, g_rand_int(g->numbers.random)));
  add_window(g, window);
}

void observe_window(struct generator *g, struct window window) {
  observe(g, load(g, window, splat(g->i32, below(g, window.count))));
}

static struct window some_window_shape(struct generator *g) {
  static const unsigned counts[] = {1, 1, 2, 2, 2, 4};
  LLVMTypeRef elements[] = {g->i8, g->i8, g->i16, g->i32, g->i32, g->i32, g->i64};
  struct window window = {.element = ONE_OF(g, elements)};
  window.count = ONE_OF(g, counts);
  return window;
}

/* Sizes around the limits of inline constants, of each generation's offset fields, and of SOPK. */
static unsigned some_padding(struct generator *g) {
  static const unsigned small[] = {0, 0, 0, 1, 3, 12, 56, 63, 64, 65, 129, 160, 511};
  static const unsigned large[] = {1021, 2044, 2049, 4000, 4092, 4097, 8193};
  static const unsigned huge[] = {16385, 32764, 32769};
  unsigned kind = below(g, 40);
  unsigned bytes = kind == 0 ? ONE_OF(g, huge) : kind < 12 ? ONE_OF(g, large) : ONE_OF(g, small);
  if (g->stack_bytes + bytes > MAX_STACK_BYTES)
    return 0;
  g->stack_bytes += bytes;
  return bytes;
}

static unsigned some_alignment(struct generator *g, LLVMTypeRef element) {
  static const unsigned over_aligned[] = {16, 32, 64, 128, 256, 1024};
  return chance(g, 15) ? ONE_OF(g, over_aligned) : size_in_bytes(element);
}

static struct window new_stack_object(struct generator *g, struct window window) {
  unsigned element_size = size_in_bytes(window.element), padding = some_padding(g);
  LLVMTypeRef type = LLVMArrayType2(g->i8, padding + window.count * element_size);
  LLVMBasicBlockRef here = LLVMGetInsertBlock(g->builder);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(g->function->ir);
  LLVMPositionBuilder(g->builder, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef object = LLVMBuildAlloca(g->builder, type, "");
  LLVMPositionBuilderAtEnd(g->builder, here);
  LLVMSetAlignment(object, some_alignment(g, window.element));
  window.pointer = byte_offset(g, object, chance(g, 65) ? 0 : padding & ~(element_size - 1));
  window.divergent = false;
  initialise_window(g, window);
  return window;
}

void emit_stack_object(struct generator *g) {
  new_stack_object(g, some_window_shape(g));
}

void emit_dynamic_alloca(struct generator *g) {
  struct window window = some_window_shape(g);
  LLVMValueRef extra = binary_with(g, LLVMAnd, operand(g, g->i32), 15);
  LLVMValueRef count = binary_with(g, LLVMAdd, extra, window.count);
  window.pointer = LLVMBuildArrayAlloca(g->builder, window.element, count, "");
  LLVMSetAlignment(window.pointer, some_alignment(g, window.element));
  window.divergent = true;
  /* Leaving it untouched avoids dynamic-alloca-wave-scaled.ll, and still shapes the frame. */
  if (target_has_flat_scratch(g->target))
    initialise_window(g, window);
  else
    pin(g, window.pointer, 'v');
}

/* Before gfx9 every LDS access needs M0 set. */
void emit_lds_object(struct generator *g) {
  if (!g->function->lane_id || g->convention != LLVMAMDGPUKERNELCallConv) {
    emit_stack_object(g);
    return;
  }
  struct window window = some_window_shape(g);
  LLVMTypeRef row = LLVMArrayType2(window.element, window.count);
  LLVMTypeRef type = LLVMArrayType2(row, MAX_LANES);
  g_autofree char *name = g_strdup_printf("%s.lds%u", g->name, g->symbol_count++);
  LLVMValueRef object = LLVMAddGlobalInAddressSpace(g->module, type, name, LDS_SPACE);
  LLVMSetInitializer(object, LLVMGetPoison(type));
  LLVMSetLinkage(object, LLVMInternalLinkage);
  LLVMSetAlignment(object, 8);
  window.pointer = LLVMBuildInBoundsGEP2(g->builder, row, object, &g->function->lane_id, 1, "");
  window.divergent = true;
  initialise_window(g, window);
}

static bool is_on_stack(struct window window) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(window.pointer)) == STACK_SPACE;
}

static struct window some_window(struct generator *g) {
  GArray *windows = g->function->windows;
  if (windows->len == 0 || chance(g, 15))
    return new_stack_object(g, some_window_shape(g));
  return g_array_index(windows, struct window, below(g, windows->len));
}

struct window some_stack_window(struct generator *g) {
  struct window window = some_window(g);
  return is_on_stack(window) ? window : new_stack_object(g, window);
}

void emit_window_access(struct generator *g) {
  struct window window = some_window(g);
  LLVMValueRef index = window.count == 1 || chance(g, 30)
                           ? splat(g->i32, below(g, window.count))
                           : binary_with(g, LLVMAnd, operand(g, g->i32), window.count - 1);
  if (!is_on_stack(window) && size_in_bytes(window.element) >= 4 && chance(g, 40)) {
    LLVMValueRef value = operand_or_constant(g, window.element, 40);
    define(g, atomic_update(g, element_pointer(g, window, index), value));
  } else if (chance(g, 50))
    define(g, load(g, window, index));
  else
    store(g, window, index, operand_or_constant(g, window.element, 25));
}

/* With a uniform condition, both addresses are built while SCC holds it. */
void emit_window_select(struct generator *g) {
  struct window first = some_stack_window(g);
  struct window second = some_stack_window(g);
  if (second.element != first.element || second.pointer == first.pointer)
    second = new_stack_object(g, first);
  struct window chosen = first;
  chosen.pointer = LLVMBuildSelect(g->builder, condition(g), first.pointer, second.pointer, "");
  chosen.count = MIN(first.count, second.count);
  chosen.divergent = first.divergent || second.divergent || g->traits.divergent;
  add_window(g, chosen);
}

/* One computation, to be applied to an address twice. */
struct address_use {
  enum { USE_BINARY, USE_SELECT, USE_COMPARE, USE_CARRY, USE_COUNT } kind;
  LLVMOpcode opcode;
  LLVMValueRef other, wide_other, condition;
  bool swapped;
};

static LLVMValueRef use_address(struct generator *g, const struct address_use *use,
                                LLVMValueRef pointer) {
  LLVMValueRef address = LLVMBuildPtrToInt(g->builder, pointer, g->i32, "");
  LLVMValueRef a = use->swapped ? use->other : address, b = use->swapped ? address : use->other;
  switch (use->kind) {
  case USE_BINARY:
    return binary(g, use->opcode, a, b);
  case USE_SELECT: { /* The condition is live across the arithmetic. */
    LLVMValueRef first = LLVMBuildSelect(g->builder, use->condition, a, b, "");
    LLVMValueRef second = binary(g, use->opcode, address, first);
    return LLVMBuildSelect(g->builder, use->condition, second, first, "");
  }
  case USE_COMPARE:
    return resize(g, LLVMBuildICmp(g->builder, LLVMIntULT, a, b, ""), g->i32);
  default: { /* The address is an operand of the instruction that takes the carry in. */
    LLVMValueRef high = binary_with(g, LLVMShl, resize(g, address, g->i64), 32);
    LLVMValueRef wide = binary(g, LLVMOr, high, resize(g, use->other, g->i64));
    return binary(g, use->swapped ? LLVMSub : LLVMAdd, wide, use->wide_other);
  }
  }
}

/* The host's addresses differ from the device's. So the same computation is applied to a frame
 * index and to a copy that the compiler cannot see through, and only the difference is stored. A
 * later access through the copy shows that it is the true address. */
void emit_address_arithmetic(struct generator *g) {
  static const LLVMOpcode opcodes[] = {LLVMAdd, LLVMAdd, LLVMSub, LLVMMul,
                                       LLVMMul, LLVMAnd, LLVMOr,  LLVMXor};
  struct window window = some_stack_window(g);
  struct window copy = window;
  copy.pointer = pin(g, window.pointer, 'v');
  copy.divergent = true;
  add_window(g, copy);

  struct address_use use = {.opcode = ONE_OF(g, opcodes)};
  use.kind = below(g, USE_COUNT);
  use.swapped = chance(g, 40);
  use.other = operand_or_constant(g, g->i32, 35);
  if (use.kind == USE_SELECT)
    use.condition = condition(g);
  if (use.kind == USE_CARRY)
    use.wide_other = operand(g, g->i64);
  LLVMValueRef direct = use_address(g, &use, window.pointer);
  observe(g, binary(g, LLVMXor, use_address(g, &use, copy.pointer), direct));

  if (LLVMIsAAllocaInst(window.pointer) && LLVMGetAlignment(window.pointer) > 8) {
    LLVMValueRef address = LLVMBuildPtrToInt(g->builder, copy.pointer, g->i32, "");
    observe(g, binary_with(g, LLVMAnd, address, LLVMGetAlignment(window.pointer) - 1));
  }
}
