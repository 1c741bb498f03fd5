"""check_constants.py LLC...: folds constants into instructions, on every CPU that has each one.

In a case, `K` is the source that gets the constant, with its modifiers before it. For each constant
the case says what stands there afterwards: the first entry whose pattern matches the CPU's name.
"""

import re
import subprocess
import sys
from collections import defaultdict
from typing import NamedTuple

REGISTER = "the register"
VOP3_LITERAL = r"gfx1\d\d\d|gfx1\d-"
FROM_GFX11 = r"gfx1[12]"
FP = "implicit $mode, implicit $exec"
INT = "implicit $exec"
DWORD = 0xFFFFFFFF


class Case(NamedTuple):
    instruction: str
    folds: dict
    result: str = "vgpr_32"
    holder: str = "vgpr_32"


def everywhere(operand):
    return {"": operand}


def as_literal(mods, value):
    return {VOP3_LITERAL: f"{mods}{value - (value >> 31 << 32)}", "": REGISTER}


def plain_dot(one):
    """A dot product whose inline constant is `one` in the low half, up to gfx10."""
    splat = one * 0x10001
    return {
        0: everywhere("8, 0"),
        one: {FROM_GFX11: REGISTER, "": f"8, {one}"},
        5: {FROM_GFX11: REGISTER, "": "8, 5"},
        splat: {FROM_GFX11: f"8, {splat}", "gfx9[45]|gfx9-4": REGISTER, "": f"0, {one}"},
    }


def literal_only_dot(mods, one):
    return {
        0: everywhere(f"{mods}0"),
        DWORD: everywhere(f"{mods}-1"),
        one: everywhere(REGISTER),
        5: everywhere(REGISTER),
        one * 0x10001: as_literal(mods, one * 0x10001),
    }


def accumulating_dot(one, plain_on):
    return {
        one: {plain_on: f"{one}", "": REGISTER},
        one * 0x10001: everywhere(f"{one * 0x10001}"),
    }


PACKED_TAIL = "0, 0, 0, 0, 0"
BF16_PAIR = {
    0x3F803F80: everywhere("12, 16256"),
    0x3F800000: everywhere("8, 16256"),
    0x00003F80: everywhere("4, 16256"),
    0x00050005: everywhere("0, 5"),
}
BF16_ALONE = {0x3F80: everywhere(REGISTER), 5: everywhere("5"), 0x4049: everywhere("16457")}
NOT_THE_LOW_HALF = {value: everywhere(REGISTER) for value in (0x3C00, 0x3F800000, 0x3C000005)}
NO_FLOAT = {0x3C00: everywhere(REGISTER), 5: everywhere("0, 5")}

CASES = [
    Case(
        f"V_PK_ADD_F16 8, %v, 8, K, {PACKED_TAIL}, {FP}",
        {
            0x3C00: everywhere("8, 15360"),
            0x3C003C00: everywhere("0, 15360"),
            0x3C000000: everywhere("4, 15360"),
            0x3C004000: as_literal("8, ", 0x3C004000),
        },
    ),
    Case(
        f"V_PK_ADD_U16 8, %v, 8, K, {PACKED_TAIL}, {INT}",
        {0x00050005: everywhere("0, 5"), 0x3F803F80: everywhere("12, 1065353216")},
    ),
    Case(f"V_PK_ADD_BF16 8, %v, 8, K, {PACKED_TAIL}, {FP}", BF16_PAIR),
    Case(f"V_PK_FMA_BF16 8, %v, 8, %v, 8, K, {PACKED_TAIL}, {FP}", BF16_PAIR),
    Case(f"V_DOT2_F32_F16 8, %v, 8, K, 8, %v, {PACKED_TAIL}, {FP}", plain_dot(0x3C00)),
    Case(f"V_DOT2_F32_BF16 8, %v, 8, K, 8, %v, {PACKED_TAIL}, {FP}",
         literal_only_dot("8, ", 0x3F80)),
    Case(f"V_DOT2_F16_F16_fake16_e64 0, %v, 0, K, 0, %v, 0, {FP}", literal_only_dot("0, ", 0x3C00)),
    Case(
        f"V_DOT2_BF16_BF16_fake16_e64 0, %v, 0, K, 0, %v, 0, {FP}", literal_only_dot("0, ", 0x3F80)
    ),
    Case(
        f"V_DOT2_BF16_BF16_fake16_e64 0, %v, 0, %v, 0, K, 0, {FP}", {0x3F80: everywhere(REGISTER)}
    ),
    Case(f"V_DOT2C_F32_F16_e32 K, %v, %v, {FP}", accumulating_dot(0x3C00, "gfx9|gfx10")),
    Case(f"V_DOT2C_F32_BF16_e32 K, %v, %v, {FP}", accumulating_dot(0x3F80, "none")),
    Case(f"V_PK_FMAC_F16_e32 K, %v, {FP}", {0x3C00: everywhere(REGISTER)}),
    Case(
        f"V_CVT_SCALEF32_PK_FP8_F16_e64 0, K, 0, %v, %v, 0, {FP}",
        {0x44004400: everywhere("0, 17408"), 0x4400: everywhere(REGISTER)},
    ),
    Case(f"V_CVT_F32_BF16_e32 K, {FP}", BF16_ALONE),
    Case(f"V_RCP_BF16_fake16_e32 K, {FP}", BF16_ALONE, "vgpr_32_lo128", "vgpr_32_lo128"),
    Case(f"V_FMA_MIX_F32_BF16 0, %v, 8, K, 0, %v, 0, 0, 0, {FP}", {0x3F80: everywhere(REGISTER)}),
    Case(f"V_FMA_MIX_F32 0, %v, 8, K, 0, %v, 0, 0, 0, {FP}", {0x3C00: everywhere("8, 15360")}),
    Case(f"V_FMA_MIX_F32 0, %v, 0, K, 0, %v, 0, 0, 0, {FP}", NOT_THE_LOW_HALF),
    Case(f"V_FMA_F16_gfx9_e64 0, %v, 4, K, 0, %v, 0, 0, 0, {FP}", NOT_THE_LOW_HALF),
    # gfx6 and gfx7 have no inline f16, though LLVM encodes one.
    Case(
        f"V_CVT_F32_F16_e32 K, {FP}",
        {0x3C00: {"gfx[67]": REGISTER, "": "15360"}, 0x4248: everywhere("16968")},
    ),
    Case(f"V_LDEXP_F16_e64 0, %v, 0, K, 0, 0, {FP}", NO_FLOAT),
    Case(f"V_LDEXP_F16_fake16_e64 0, %v, 0, K, 0, 0, {FP}", NO_FLOAT),
    Case(f"V_CMP_CLASS_F16_fake16_e64 0, %v, 0, K, {INT}", NO_FLOAT, "sreg_32_xm0_xexec"),
    Case(f"V_CVT_PK_F32_FP8_fake16_e64 0, K, 0, {FP}", NO_FLOAT, "vreg_64_align2"),
    Case(f"V_S_RCP_F16_e64 0, K, 0, 0, {FP}", {0x3C00: everywhere(REGISTER)}, "sgpr_32", "sgpr_32"),
    Case("S_CEIL_F16 K, implicit $mode", {0x3F800000: everywhere(REGISTER)}, "sgpr_32", "sgpr_32"),
    # LLVM types the f32 accumulator of the first as f64, and the f16 one of the second as f32.
    Case(
        f"V_WMMA_F32_16X16X16_F16_threeaddr_w32 8, %t, 8, %t, 8, K, 0, 0, {INT}",
        {0x3FF00000 << 32: everywhere(REGISTER), 0: everywhere("8, 0")},
        "vreg_256",
        "vreg_256",
    ),
    Case(
        f"V_WMMA_F16_16X16X16_F16_threeaddr_w64 8, %t, 8, %t, 8, K, 0, 0, 0, 0, {INT}",
        {0x3F800000: everywhere(REGISTER), 0: everywhere("8, 0")},
        "vreg_128",
        "vreg_128",
    ),
]


def definition(holder, value):
    """The lines that put `value` in %k, repeated over the whole of a tuple."""
    if holder == "sgpr_32":
        return [f"%k:sgpr_32 = S_MOV_B32 {value}"]
    if not holder.startswith("vreg"):
        return [f"%k:{holder} = V_MOV_B32_e32 {value - (value >> 31 << 32)}, {INT}"]
    dwords = [value & DWORD, value >> 32] if value > DWORD else [value, value]
    parts = [f"%d{n % 2}, %subreg.sub{n}" for n in range(int(holder[5:]) // 32)]
    moves = [f"%d{n}:vgpr_32 = V_MOV_B32_e32 {dword}, {INT}" for n, dword in enumerate(dwords)]
    return [*moves, f"%k:{holder} = REG_SEQUENCE {', '.join(parts)}"]


def function(number, case, value):
    clobber = "early-clobber " if "WMMA" in case.instruction else ""
    body = [
        "%v:vgpr_32 = IMPLICIT_DEF",
        *(["%t:vreg_256 = IMPLICIT_DEF"] if clobber else []),
        *definition(case.holder, value),
        f"{clobber}%r:{case.result} = {case.instruction.replace(' K,', ' %k,')}",
        "S_ENDPGM 0, implicit %r",
    ]
    lines = "".join(f"    {line}\n" for line in body)
    return f"---\nname: f{number}\nbody: |\n  bb.0:\n{lines}...\n"


def expected(case, outcomes, cpu):
    operand = next(operand for where, operand in outcomes.items() if re.match(where, cpu))
    if operand == REGISTER:
        return case.instruction.replace(" K,", " %k,")
    return re.sub(r"(\d+, )?K,", f"{operand},", case.instruction, count=1)


def check(llc, cpu, folds):
    source = "".join(function(n, case, value) for n, (case, value) in enumerate(folds))
    flags = ["-mtriple=amdgcn", f"-mcpu={cpu}", "-run-pass=gcn-fold-operands", "-x=mir", "-o", "-"]
    output = subprocess.check_output([*llc, *flags], input=source, text=True)
    results = re.findall(r"%r:\w+ = (.*)", output)
    wrong = 0
    for (case, value), result in zip(folds, results, strict=True):
        if result != expected(case, case.folds[value], cpu):
            print(f"on {cpu}, {value:#x} gives {result}")
            wrong += 1
    return wrong


def main():
    opcodes = [case.instruction.split()[0] for case in CASES]
    lists = subprocess.check_output(["gcn-opcodes", "--cpus", *opcodes], text=True).splitlines()
    folds = defaultdict(list)
    for case, cpus in zip(CASES, lists, strict=True):
        assert cpus, f"no CPU has {case.instruction}"
        for cpu in re.findall(r"gfx\S+", cpus):
            folds[cpu] += [(case, value) for value in case.folds]
    wrong = sum(check(sys.argv[1:], cpu, folds[cpu]) for cpu in folds)
    print(f"{sum(map(len, folds.values()))} folds checked, {wrong} wrong")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
