"""Shows how the kept outputs of a call differ, leaving out commuted operands."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import mir
from .commute import canonical
from .listing import Function, split_functions
from .results import CallResult

_REGISTER_NUMBER = re.compile(r"(\b[vsa]|gpr|%)(\d+|\[\d+:\d+\])")
# These follow from the other instructions, so they are never the cause of a difference.
_TIMING = re.compile(r"s_(wait|delay_alu|nop|clause)", re.IGNORECASE)


@dataclass(frozen=True)
class FunctionPair:
    name: str
    stock: Function
    ours: Function

    def diff(self, context: int, ignore_registers: bool) -> Iterator[str]:
        def keys(lines: list[str]) -> list[str]:
            if ignore_registers:
                lines = [_REGISTER_NUMBER.sub(r"\1", line) for line in lines]
            return [canonical(line, self.stock.is_mir) for line in lines]

        stock, ours = self.stock.lines(), self.ours.lines()
        matcher = difflib.SequenceMatcher(None, keys(stock), keys(ours))
        for number, hunk in enumerate(matcher.get_grouped_opcodes(context)):
            if number:
                yield "  ..."
            for tag, stock_start, stock_end, our_start, our_end in hunk:
                if tag != "equal":
                    yield from (f"- {line}" for line in stock[stock_start:stock_end])
                mark = " " if tag == "equal" else "+"
                yield from (f"{mark} {line}" for line in ours[our_start:our_end])

    def cause(self) -> str | None:
        """The opcodes that stock has more of and that we have more of. None for mere commutes."""
        is_mir = self.stock.is_mir
        stock_lines, our_lines = Counter(self.stock.lines()), Counter(self.ours.lines())
        stock = Counter(canonical(line, is_mir) for line in (stock_lines - our_lines).elements())
        ours = Counter(canonical(line, is_mir) for line in (our_lines - stock_lines).elements())
        if stock == ours:
            return None if stock or self.stock.lines() == self.ours.lines() else "order"
        stock_opcodes, our_opcodes = _opcodes(stock, is_mir), _opcodes(ours, is_mir)
        words = [f"-{opcode}" for opcode in sorted(stock_opcodes - our_opcodes)]
        words += [f"+{opcode}" for opcode in sorted(our_opcodes - stock_opcodes)]
        if words:
            return " ".join(words)
        changed = sorted(_opcodes(ours - stock, is_mir))
        return f"operands of {' '.join(changed)}" if 0 < len(changed) <= 2 else "registers or order"


def changed_functions(out: Path, call: CallResult) -> Iterator[FunctionPair]:
    def read(name: str) -> dict[str, Function]:
        return split_functions((out / name).read_bytes().decode("latin-1"))

    ours = read(call.our_file)
    for name, stock in read(call.stock_file).items():
        if name in ours and ours[name] != stock:
            yield FunctionPair(name, stock, ours[name])


def _opcodes(lines: Counter[str], is_mir: bool) -> Counter[str]:
    opcodes: Counter[str] = Counter()
    for line, count in lines.items():
        for part in [line] if is_mir else line.split(" :: "):
            instruction = mir.parse(part) if is_mir else None
            opcode = instruction.opcode if instruction else part.partition(" ")[0]
            if not _TIMING.match(opcode):
                opcodes[opcode] += count
    return opcodes
