"""check_opcodes.py: compares has_opcode with llvm-mc, for every opcode on every CPU.

Each opcode that has_opcode allows must assemble. For the other direction llvm-mc gets the bare
mnemonic, so that a poor sample cannot hide an opcode: it complains of missing operands only if the
CPU has the instruction, and then has_opcode must allow one of its forms.
"""

import re
import subprocess
import sys

REFUSAL = "invalid instruction|.*not supported|instruction requires"
MODES = ["", "+real-true16", "+wavefrontsize64", "+real-true16,+wavefrontsize64"]
# Features that users take away with -mattr, each on a CPU that has it.
REMOVALS = [
    ("gfx906", "dl-insts"),
    ("gfx1010", "mad-mac-f32-insts"),
    ("gfx942", "packed-fp32-ops"),
]
# llvm-mc knows these mnemonics on CPUs where they are another opcode's alias, or where no operands
# suit them. The samples of the rest assemble to other bits, or not at all, and no rule makes them.
EXCUSED = re.compile(
    r"v_mfma_f32_32x32x4bf16$|global_load_tr_b\d+$|v_\w+_f64_dpp$|v_fmac_f32_sdwa$"
    r"|exp(ort)?$|v_(nop|clrexcp|pipeflush)|s_waitcnt_\w+cnt$"
)


def llvm_mc(lines, *flags):
    command = ["llvm-mc", "-triple=amdgcn", "-filetype=null", *flags]
    text = "".join(f"{line}\n" for line in lines)
    return subprocess.run(command, input=text, capture_output=True, text=True).stderr


def refused(lines, *flags):
    """The samples that draw any error, and the bare mnemonics that the CPU lacks."""
    lines = sorted(lines)
    errors = re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", llvm_mc(lines, *flags), re.M)
    errors = [(lines[int(number) - 1], message) for number, message in errors]
    return {line for line, message in errors if " " in line or re.match(REFUSAL, message)}


def refused_in_every_mode(lines, cpu, removed):
    for mode in MODES if re.match(r"gfx1[12]", cpu) else MODES[:1]:
        features = ",".join(filter(None, [mode, removed and f"-{removed}"]))
        lines = refused(lines, f"-mcpu={cpu}", f"-mattr={features}")
    return lines


def check(cpu, removed=None):
    output = subprocess.check_output(["gcn-opcodes", cpu, *filter(None, [removed])], text=True)
    rows = [line.split(None, 2) for line in output.splitlines()]
    allowed = {sample for _, answer, sample in rows if answer == "yes"}
    never = {sample.split()[0] for _, _, sample in rows} - {s.split()[0] for s in allowed}
    never = {mnemonic for mnemonic in never if not EXCUSED.match(mnemonic)}
    absent = refused_in_every_mode(allowed | never, cpu, removed)
    wrong = [f"allows {line}" for line in allowed & absent]
    wrong += [f"forbids {mnemonic}" for mnemonic in never - absent]
    for complaint in sorted(wrong):
        print(f"on {cpu}, has_opcode wrongly {complaint}")
    return len(rows), len(wrong)


def main():
    cpus = re.findall(r"^ +(gfx\S+) +- Select the", llvm_mc([], "-mcpu=help"), re.M)
    results = [check(cpu) for cpu in cpus] + [check(*removal) for removal in REMOVALS]
    checked, wrong = map(sum, zip(*results))
    print(f"{checked} opcodes checked on {len(cpus)} CPUs, {wrong} wrong")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
