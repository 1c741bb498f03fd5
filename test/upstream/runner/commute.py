"""Gives an instruction and its commuted form one spelling, in assembly and in MIR."""

import re

from . import mir

_COMMUTATIVE = re.compile(
    r"[sv]_(pk_|dual_)?"
    r"(add|addc|add3|mul|mullit|and|or|xor|nand|nor|xnor|or3|xor3|xad|absdiff|lerp"
    r"|(min|max|minimum|maximum){1,2}3?|med3|mad|mac|madak|fma|fmac|fmaak|sad|dot\dc?)_"
)
# These only begin like the above: one source is inverted, or is the answer when there is a NaN.
_ORDERED = re.compile(r"s_(and|or)_not|v_(min|max)_legacy")
_COMPARE = re.compile(r"([sv]_cmps?x?_)(?!class)([a-z]+)(_.*)")
_MIRRORED = {"gt": "lt", "ge": "le", "ngt": "nlt", "nge": "nle"}
_REVERSED = re.compile(r"(v_(?:dual_)?(?:sub|subb|lshl|lshr|ashr))rev(_.*)")
# These write a carry or a flag to a second operand, ahead of their sources.
_SECOND_RESULT = re.compile(r"v_(\w+_co_|addc_|subb_|mad_[iu]64_)")
_CARRY_BEFORE_GFX9 = re.compile(r"v_(add|sub)_[iu]32")
_SCALAR_REGISTER = re.compile(r"vcc|s\[")
_OPERAND_SEPARATOR = re.compile(r", (?![^(]*\))")
_SOURCE_BITS = re.compile(r"(\w+:\[)(\d),(\d)")
_SOURCE_MODIFIERS = frozenset(map(str, range(16)))


def canonical(line: str, is_mir: bool) -> str:
    if is_mir:
        return _canonical_mir(line.strip())
    instruction = line.partition(";")[0].strip()
    if not instruction.startswith(("v_", "s_")):
        return line.strip()
    return " :: ".join(map(_canonical_assembly, instruction.split(" :: ")))


def differs_only_by_commutes(stock: str, ours: str, is_mir: bool) -> bool:
    if is_mir:
        stock, ours = map(mir.without_unused_registers, (stock, ours))
    stock_lines, our_lines = stock.split("\n"), ours.split("\n")
    return len(stock_lines) == len(our_lines) and all(
        left == right or canonical(left, is_mir) == canonical(right, is_mir)
        for left, right in zip(stock_lines, our_lines, strict=True)
    )


def _forward_opcode(opcode: str) -> str | None:
    """The opcode that computes the same with swapped sources, if it is the preferred spelling.

    A commutative opcode is its own answer.
    """
    if "_dpp" in opcode:
        # DPP moves the lanes of the first source alone.
        return None
    if reverse := _REVERSED.fullmatch(opcode):
        return reverse.expand(r"\1\2")
    if compare := _COMPARE.fullmatch(opcode):
        prefix, condition, suffix = compare.groups()
        if condition in _MIRRORED.values():
            return None
        return prefix + _MIRRORED.get(condition, condition) + suffix
    return opcode if _COMMUTATIVE.match(opcode) and not _ORDERED.match(opcode) else None


def _canonical_assembly(text: str) -> str:
    opcode, _, rest = text.partition(" ")
    forward = _forward_opcode(opcode)
    if forward is None:
        return text
    operands = _OPERAND_SEPARATOR.split(rest)
    operands[-1], _, modifiers = operands[-1].partition(" ")
    first = _first_source(forward, operands)
    if first < 0 or first + 2 > len(operands):
        return text
    operands[first : first + 2] = operands[first + 1], operands[first]
    modifiers = _SOURCE_BITS.sub(r"\1\3,\2", modifiers)
    modifiers = re.sub(r"src0_sel:(\w+) src1_sel:(\w+)", r"src0_sel:\2 src1_sel:\1", modifiers)
    swapped = f"{forward} {', '.join(operands)} {modifiers}".strip()
    return min(text, swapped) if forward == opcode else swapped


def _first_source(opcode: str, operands: list[str]) -> int:
    if "_cmp" in opcode:
        return len(operands) - 2
    if _CARRY_BEFORE_GFX9.match(opcode):
        return 2 if len(operands) == 4 and _SCALAR_REGISTER.match(operands[1]) else 1
    return 2 if _SECOND_RESULT.match(opcode) else 1


def _canonical_mir(line: str) -> str:
    instruction = mir.parse(line)
    if instruction is None:
        return line
    opcode = instruction.opcode.lower()
    forward = _forward_opcode(opcode)
    operands = instruction.operands

    def spell(name: str, sources: list[str]) -> str:
        return f"{instruction.head}{name.upper()} {', '.join([*sources, *instruction.tail])}"

    if forward is None or len(operands) < 2:
        return spell(opcode, operands)
    # Where sources have modifiers, each follows its own, and clamp at least comes after them.
    has_modifiers = len(operands) >= 5 and {operands[0], operands[2]} <= _SOURCE_MODIFIERS
    width = 2 if has_modifiers else 1
    sources = operands[width : 2 * width] + operands[:width] + operands[2 * width :]
    if opcode.endswith("_sdwa"):
        selectors = len(sources) - (3 if "mac_" in opcode and sources[-1][0] in "%$" else 2)
        sources[selectors : selectors + 2] = sources[selectors + 1], sources[selectors]
    swapped = spell(forward, sources)
    return min(spell(opcode, operands), swapped) if forward == opcode else swapped
