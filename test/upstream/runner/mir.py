"""Reads MIR, and estimates the bytes that an instruction will become."""

import re
from dataclasses import dataclass

_INSTRUCTION = re.compile(r"((?:.*? = )?(?:[a-z][\w-]* )*)([A-Z]\w*)(?: (.*?))?( :: .*)?")
_DECLARATION = re.compile(r"^  - \{ id: (\d+), class: .*\}\n", re.MULTILINE)
_INTEGER = re.compile(r"-?\d+")
_SYMBOL = re.compile(r"%(fixed-)?stack\.|target-flags|@|&")
_NO_CODE = re.compile(
    r"IMPLICIT_DEF|KILL|PHI|REG_SEQUENCE|INSERT_SUBREG|BUNDLE|DBG_|CFI_|ADJCALLSTACK|G_"
)
_SCALAR_MEMORY = re.compile(r"S_(BUFFER_|SCRATCH_)?(LOAD|STORE|ATOMIC|PREFETCH)")
# SOPK and SOPP instructions hold their 16-bit constant in the opcode word.
_SHORT_IMMEDIATE = re.compile(
    r"S_(C?MOVK|ADDK|MULK|CMPK|[GS]ETREG_B32|WAIT|DELAY|CLAUSE|SLEEP|SENDMSG|NOP|ENDPGM|TRAP)"
)
_SHORT_VECTOR = re.compile(r"V_(\w+_e32|(MAD|FMA)(AK|MK)_\w+|SWAP_\w+|READFIRSTLANE_B32)")
# Plus and minus 0.5, 1, 2 and 4, then 1/(2 pi): as f16, bf16, f32 and f64.
_INLINE_FLOATS = frozenset(
    bits - wrap
    for width, magnitudes, inverse_two_pi in (
        (16, (0x3800, 0x3C00, 0x4000, 0x4400), 0x3118),
        (16, (0x3F00, 0x3F80, 0x4000, 0x4080), 0x3E22),
        (32, [top << 16 for top in (0x3F00, 0x3F80, 0x4000, 0x4080)], 0x3E22F983),
        (64, [top << 48 for top in (0x3FE0, 0x3FF0, 0x4000, 0x4010)], 0x3FC45F306DC9C882),
    )
    for bits in (*magnitudes, *(value | 1 << width - 1 for value in magnitudes), inverse_two_pi)
    for wrap in (0, 1 << width if bits >> width - 1 else 0)
)


@dataclass(frozen=True)
class Instruction:
    head: str  # The definitions and the flags.
    opcode: str
    operands: list[str]
    tail: list[str]  # Implicit operands, the debug location and the memory operands.


def parse(line: str) -> Instruction | None:
    match = _INSTRUCTION.fullmatch(line)
    if match is None:
        return None
    head, opcode, operand_text, memory = match.groups("")
    words = operand_text.split(", ") if operand_text else []
    count = sum(not word.startswith(("implicit", "debug-")) for word in words)
    return Instruction(head, opcode, words[:count], [*words[count:], memory])


def without_unused_registers(code: str) -> str:
    """Drops the declarations of virtual registers that nothing in their function names."""

    def prune(function: str) -> str:
        named = set(re.findall(r"%(\d+)", function))
        return _DECLARATION.sub(lambda line: line[0] if line[1] in named else "", function)

    return "\n---".join(map(prune, code.split("\n---")))


def estimate_size(line: str) -> int:
    """The size of the form that the opcode names, and of a literal. A copy counts as one move."""
    instruction = parse(line)
    if instruction is None or _NO_CODE.match(instruction.opcode):
        return 0
    opcode = instruction.opcode
    if opcode == "COPY" or _SHORT_IMMEDIATE.match(opcode):
        return 4
    if _SCALAR_MEMORY.match(opcode) or not opcode.startswith(("S_", "V_")):
        return 8
    if "_dpp" in opcode:
        return 8
    is_short = opcode.startswith("S_") or _SHORT_VECTOR.fullmatch(opcode)
    return (4 if is_short else 8) + (4 if any(map(_is_literal, instruction.operands)) else 0)


def _is_literal(operand: str) -> bool:
    if not _INTEGER.fullmatch(operand):
        return _SYMBOL.match(operand) is not None
    value = int(operand)
    is_small = -16 <= value <= 64 or -16 <= value - (1 << 32) < 0
    return not is_small and value not in _INLINE_FLOATS
