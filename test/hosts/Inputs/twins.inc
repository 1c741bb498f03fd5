// Three equal functions, for any language, whose code shows what compiled them. Stock shrinks every
// xor, and the plugin leaves the long form in those that opt out. lld compiles each in another part.
//
// CHECK:       {{^}}gcnpasses {{[0-9.]+}} -gcn-passes=
// CHECK-NOT:   gcnpasses
// CHECK-LABEL: <opted_out_1>:
// CHECK:       v_xor_b32_e64
// CHECK-LABEL: <opted_out_2>:
// CHECK:       v_xor_b32_e64
// CHECK-LABEL: <with_rules>:
// CHECK:       v_xor_b32_e32

#define TWIN(name)                                                                                 \
  EXPORT void name(GLOBAL unsigned *words) {                                                       \
    unsigned lane = __builtin_amdgcn_workitem_id_x();                                              \
    words[lane] ^= lane;                                                                           \
  }

__attribute__((annotate("gcn-no-optional-rules"))) TWIN(opted_out_1)
TWIN(with_rules)
__attribute__((annotate("gcn-no-optional-rules"))) TWIN(opted_out_2)
