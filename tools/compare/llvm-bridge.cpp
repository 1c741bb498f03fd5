#include "llvm-bridge.h"

#include <llvm/BinaryFormat/MsgPackReader.h>
#include <llvm/IR/Argument.h>
#include <llvm/IR/ConstantRange.h>

using llvm::msgpack::Type;

/* A map is read as a list of its keys and values. */
static json_t *as_object(json_t *list) {
  json_t *object = json_object();
  for (size_t i = 0; i + 1 < json_array_size(list); i += 2)
    if (const char *key = json_string_value(json_array_get(list, i)))
      json_object_set_nocheck(object, key, json_array_get(list, i + 1));
  json_decref(list);
  return object;
}

static json_t *read_value(llvm::msgpack::Reader &reader, unsigned depth_left) {
  llvm::msgpack::Object value;
  if (depth_left == 0 || !llvm::expectedToOptional(reader.read(value)).value_or(false))
    return nullptr;
  if (value.Kind == Type::Int || value.Kind == Type::UInt)
    return json_integer(value.Int);
  if (value.Kind == Type::String)
    return json_stringn_nocheck(value.Raw.data(), value.Raw.size());
  if (value.Kind != Type::Array && value.Kind != Type::Map)
    return json_null();
  json_t *list = json_array();
  for (size_t left = value.Length * (value.Kind == Type::Map ? 2 : 1); left > 0; left--) {
    if (json_array_append_new(list, read_value(reader, depth_left - 1)) != 0) {
      json_decref(list);
      return nullptr;
    }
  }
  return value.Kind == Type::Map ? as_object(list) : list;
}

json_t *json_from_message_pack(const void *bytes, size_t size) {
  llvm::msgpack::Reader reader(llvm::StringRef(static_cast<const char *>(bytes), size));
  return read_value(reader, 16);
}

bool parameter_range(LLVMValueRef parameter, uint64_t *first, uint64_t *count) {
  std::optional<llvm::ConstantRange> range = llvm::unwrap<llvm::Argument>(parameter)->getRange();
  if (!range || range->getBitWidth() > 64)
    return false;
  *first = range->getLower().getZExtValue();
  *count = (range->getUpper() - range->getLower()).getZExtValue();
  return true;
}
