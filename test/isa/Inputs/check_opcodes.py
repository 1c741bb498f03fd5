"""check_opcodes.py PASSES: compares has_opcode with the assembler, on every CPU.

A rule can introduce an opcode that a source file under PASSES names, or one that the ISA tables
lead to from an opcode of the chip. The assembler is given bare mnemonics: it complains of missing
operands only if the chip has the instruction. So forms that differ only in their operands, such as
the addressing modes of a scratch access, are not told apart.
"""

import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple


class Opcode(NamedTuple):
    mnemonic: str
    claimed: bool
    successors: list[str]


def llvm_mc(text: str, *flags: str) -> str:
    command = ["llvm-mc", "-triple=amdgcn", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True).stderr


def read_opcodes(cpu: str) -> dict[str, Opcode]:
    opcodes = {}
    for line in subprocess.check_output(["gcn-opcodes", cpu], text=True).splitlines():
        name, mnemonic, claimed, *successors = line.split()
        encoding = re.search(r"_(e32|e64|sdwa)$", name)
        if encoding and not mnemonic.endswith(encoding[0]):
            mnemonic += encoding[0]
        opcodes[name] = Opcode(mnemonic, claimed == "yes", [s for s in successors if s != name])
    return opcodes


def refused(mnemonics: list[str], *flags: str) -> list[str]:
    errors = llvm_mc("".join(f"{mnemonic}\n" for mnemonic in mnemonics), *flags)
    refusal = r"^<stdin>:(\d+):\d+: error: (?:invalid instruction|.*not supported)"
    return [mnemonics[int(line) - 1] for line in re.findall(refusal, errors, re.M)]


def on_chip(cpu: str, opcodes: dict[str, Opcode]) -> set[str]:
    absent = refused(sorted({opcode.mnemonic for opcode in opcodes.values()}), f"-mcpu={cpu}")
    # Some chips have 16-bit registers that LLVM leaves off by default.
    absent = set(refused(absent, f"-mcpu={cpu}", "-mattr=+real-true16"))
    return {name for name, opcode in opcodes.items() if opcode.mnemonic not in absent}


def main() -> int:
    sources = Path(sys.argv[1]).rglob("*.[ch]")
    named = {word for path in sources for word in re.findall(r"\w+", path.read_text())}
    cpus = re.findall(r"^ +(gfx\S+) +- Select the", llvm_mc("", "-mcpu=help"), re.M)
    wrong = defaultdict(list)
    checked = 0
    for cpu in cpus:
        opcodes = read_opcodes(cpu)
        present = on_chip(cpu, opcodes)
        reachable = named.union(*(opcodes[name].successors for name in present))
        forms = Counter(opcode.mnemonic for opcode in opcodes.values())
        for name in reachable & opcodes.keys():
            checked += 1
            mnemonic, claimed, _ = opcodes[name]
            if claimed and name not in present:
                wrong[name, "allows"].append(cpu)
            elif not claimed and name in present and forms[mnemonic] == 1:
                wrong[name, "forbids"].append(cpu)
    for (name, verb), where in sorted(wrong.items()):
        print(f"core/isa/chips.c wrongly {verb} {name} on {' '.join(where)}")
    print(f"{checked} opcodes checked on {len(cpus)} CPUs, {len(wrong)} wrong")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
