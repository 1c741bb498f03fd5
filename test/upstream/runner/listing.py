"""Splits llc's assembly or MIR into functions, each with its instructions and size."""

import re
from dataclasses import dataclass

from .mir import estimate_size

_ASSEMBLY_START = re.compile(r"^\t\.type\t(.+),@function", re.MULTILINE)
_ASSEMBLY_SIZE = re.compile(r"^; codeLenInByte = (\d+)", re.MULTILINE)
_MIR_START = re.compile(r"^name: +(.+)", re.MULTILINE)


@dataclass(frozen=True)
class Function:
    text: str
    is_mir: bool

    def lines(self) -> list[str]:
        """Instructions and labels, without comments and directives."""
        if self.is_mir:
            body = self.text.partition("\nbody:")[2].partition("\n...")[0]
            return [text for line in body.split("\n")[1:] if (text := line.strip())]
        body = self.text.partition("\n.Lfunc_end")[0]
        texts = (line.partition(";")[0].strip() for line in body.split("\n")[1:])
        return [text for text in texts if text and (text[0] != "." or text.endswith(":"))]

    def size(self) -> int | None:
        """In bytes: llc's own record for assembly, an estimate for MIR."""
        if self.is_mir:
            return sum(map(estimate_size, self.lines()))
        record = _ASSEMBLY_SIZE.search(self.text)
        return int(record.group(1)) if record else None


def is_mir(code: str) -> bool:
    return _MIR_START.search(code) is not None and "\nbody:" in code


def split_functions(code: str) -> dict[str, Function]:
    mir = is_mir(code)
    parts = (_MIR_START if mir else _ASSEMBLY_START).split(code)
    return {
        name.encode("latin-1").decode(errors="replace"): Function(text, mir)
        for name, text in zip(parts[1::2], parts[2::2], strict=True)
    }
