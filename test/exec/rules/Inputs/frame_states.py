"""Executes users of stack addresses in machine states that IR hardly reaches.

Each seed makes a MIR function: a frame, a few instructions with frame indices in any operand, SCC
and VCC live or not, and from many free registers down to none. The function goes through the
frame-index passes with a MIR round trip after each, and runs in gcn-run. Every live register must
then hold what a model of the instructions says.

    frame_states.py PLUGIN TARGET FIRST_SEED LAST_SEED     TARGET is CPU[:flat][:wave64]
"""

import random
import re
import subprocess
import sys
from dataclasses import dataclass

MASK = 0xFFFFFFFF
LANES = range(2)
STACK_POINTER = 80  # where gcn-run starts a function's stack
ADDENDS = [0, 1, 4, 64, 65, -1, -16, -17, -128, 1000, 74565, 0x7FFFFFF0, -0x80000000]


def signed(value):
    return value - (value >> 31 << 32)


class Target:
    def __init__(self, text):
        self.cpu, *options = text.split(":")
        self.generation = int(self.cpu[3:-2])
        self.flat = "flat" in options or self.cpu == "gfx942" or self.generation >= 11
        self.wave = 32 if self.generation >= 10 and "wave64" not in options else 64
        self.vcc = "$vcc_lo" if self.wave == 32 else "$vcc"
        features = ["+enable-flat-scratch"] * self.flat + [f"+wavefrontsize{self.wave}"]
        self.llc_flags = [f"-mcpu={self.cpu}", "-mattr=" + ",".join(features)]
        self.run_flags = [f"--wave={self.wave}"] + ["--flat-scratch"] * self.flat


# The model. An operand is an integer, a register such as "s4", or an object such as "%stack.1".
# A state maps registers, objects, "scc" and "vcc" to one value for each lane.


def with_carry(total):
    return total & MASK, int(not 0 <= total <= MASK)


def with_overflow(total):
    return total & MASK, int(not -(1 << 31) <= total < 1 << 31)


def with_nonzero(result):
    return result, int(result != 0)


# opcode: number of sources, whether it reads and writes SCC, (sources, SCC, old result) -> both
SCALAR = {
    "S_MOV_B32": (1, False, False, lambda a, c, _: (a, c)),
    "S_CMOV_B32": (1, True, False, lambda a, c, old: (a if c else old, c)),
    "S_ADD_I32": (2, False, True, lambda a, b, *_: with_overflow(signed(a) + signed(b))),
    "S_ADD_U32": (2, False, True, lambda a, b, *_: with_carry(a + b)),
    "S_SUB_U32": (2, False, True, lambda a, b, *_: with_carry(a - b)),
    "S_ADDC_U32": (2, True, True, lambda a, b, c, _: with_carry(a + b + c)),
    "S_SUBB_U32": (2, True, True, lambda a, b, c, _: with_carry(a - b - c)),
    "S_AND_B32": (2, False, True, lambda a, b, *_: with_nonzero(a & b)),
    "S_MUL_I32": (2, False, False, lambda a, b, c, _: (a * b & MASK, c)),
    "S_CSELECT_B32": (2, True, False, lambda a, b, c, _: (a if c else b, c)),
    "S_CMP_LT_U32": (2, False, True, lambda a, b, *_: (None, int(a < b))),
}

# opcode: number of sources, whether it reads and writes VCC, (sources, VCC) -> both
VECTOR = {
    "V_MOV_B32": (1, False, False, lambda a, c: (a, c)),
    "V_ADD_U32": (2, False, False, lambda a, b, c: (a + b & MASK, c)),
    "V_ADD_CO_U32": (2, False, True, lambda a, b, _: with_carry(a + b)),
    "V_SUB_CO_U32": (2, False, True, lambda a, b, _: with_carry(a - b)),
    "V_ADDC_U32": (2, True, True, lambda a, b, c: with_carry(a + b + c)),
    "V_XOR_B32": (2, False, False, lambda a, b, c: (a ^ b, c)),
    "V_CNDMASK_B32": (2, True, False, lambda a, b, c: (b if c else a, c)),
    "V_CMP_LT_U32": (2, False, True, lambda a, b, _: (None, int(a < b))),
    "V_BFI_B32": (3, False, False, lambda a, b, d, c: (a & b | ~a & d, c)),
}


@dataclass
class Step:
    result: str
    flag: str
    sources: list
    operation: object

    def apply(self, state):
        def read(operand, lane):
            return operand & MASK if isinstance(operand, int) else state[operand][lane]

        inputs = self.sources + [self.flag] + [self.result or 0] * (self.flag == "scc")
        outputs = [self.operation(*(read(op, lane) for op in inputs)) for lane in LANES]
        if self.result:
            state[self.result] = [value for value, _ in outputs]
        state[self.flag] = [flag for _, flag in outputs]


def mir(operand):
    return re.sub(r"^([sv])(?=\d)", r"$\1gpr", str(operand))


class Function:
    def __init__(self, target, seed):
        self.target, self.name = target, f"seed{seed}"
        self.random = pick = random.Random(seed)
        self.is_entry = pick.random() < 0.25
        self.realigned = not self.is_entry and pick.random() < 0.2
        self.sizes = [pick.choice([1, 3, 4, 16, 60, 129, 4096, 8193, 70000]) for _ in range(3)]
        self.fixed_offsets = [] if self.is_entry else pick.choice([[], [0, 8], [4, 9000]])
        self.objects = [f"%stack.{n}" for n in range(3)]
        self.objects += [f"%fixed-stack.{n}" for n in range(len(self.fixed_offsets))]
        self.choose_live_registers()
        self.lines, self.steps, self.pointers = [], [], {}
        self.add_scalar("S_CMP_LT_U32", None, ["s4", "s5"])
        for _ in range(pick.randint(1, 5)):
            pick.choice([self.scalar_user, self.vector_user, self.other_user])()
        if pick.random() < 0.6:
            self.add_scalar("S_CSELECT_B32", "s12", [1, 0])

    def choose_live_registers(self):
        pick = self.random
        # The prologue of a realigned frame copies the frame and base pointers to two free SGPRs.
        free_sgprs = pick.choice([0, 0, 1, 2, 8]) + 2 * self.realigned
        free = [f"s{n}" for n in pick.sample(range(14, 30), free_sgprs)]
        free += [f"v{n}" for n in pick.sample(range(14, 30), pick.choice([0, 0, 1, 8]))]
        self.dead_vgprs = [reg for reg in free if reg[0] == "v"]
        first = 0 if self.target.flat else 4
        sgprs = [f"s{n}" for n in range(first, 106 if self.target.generation >= 10 else 102)]
        self.live = [reg for reg in sgprs + [f"v{n}" for n in range(256)] if reg not in free]
        self.live.remove("s32")
        self.vcc_is_live = pick.random() < 0.7

    def choose_sources(self, kinds):
        """One source from each string of kinds (Object, Constant, s or v), one object at least."""
        pick = self.random
        kinds = [pick.choice(choices) for choices in kinds]
        kinds[pick.randrange(len(kinds))] = "O"
        makers = {
            "O": lambda: pick.choice(self.objects),
            "C": lambda: pick.choice(ADDENDS),
            "I": lambda: pick.choice([0, 1, 64, -16]),
            "s": lambda: f"s{pick.randint(4, 6)}",
            "v": lambda: f"v{pick.randint(0, 2)}",
        }
        return [makers[kind]() for kind in kinds]

    def add(self, text, step):
        # A register is free from its last read to its next write, unless something reads it here.
        kept = [mir(step.result)] if step.result in self.live else []
        kept += ["$vcc"] * self.vcc_is_live
        self.lines += ["S_NOP 0" + "".join(", implicit " + reg for reg in kept), text]
        self.steps.append(step)

    def add_scalar(self, opcode, result, sources):
        _, reads, writes, operation = SCALAR[opcode]
        operands = [*map(mir, sources)] + ["implicit-def $scc"] * writes + ["implicit $scc"] * reads
        text = f"{mir(result)} = " * bool(result) + f"{opcode} {', '.join(operands)}"
        self.add(text, Step(result, "scc", sources, operation))

    def scalar_user(self):
        opcode = self.random.choice([*SCALAR, "S_MOV_B32", "S_ADD_I32"])
        result = None if "CMP" in opcode else f"s{self.random.randint(4, 9)}"
        self.add_scalar(opcode, result, self.choose_sources(["OCss"] * SCALAR[opcode][0]))

    def add_vector(self, opcode, is_long, result, sources, killed=None):
        _, reads, writes, operation = VECTOR[opcode]
        results = [mir(result)] * bool(result)
        operands = ["killed " * (source == killed) + mir(source) for source in sources]
        if is_long:
            results += [self.target.vcc] * writes
            if opcode == "V_CNDMASK_B32":
                operands = ["0", operands[0], "0", operands[1]]
            operands += [self.target.vcc] * reads + ["0"] * bool(re.search("ADD|SUB", opcode))
        else:
            operands += ["implicit-def $vcc"] * writes + ["implicit $vcc"] * reads
        text = f"{', '.join(results)} = " * bool(results) + f"{opcode}_e{64 if is_long else 32} "
        self.add(text + ", ".join(operands + ["implicit $exec"]),
                 Step(result, "vcc", sources, operation))

    def vector_user(self):
        pick, generation = self.random, self.target.generation
        opcodes = [*VECTOR, "V_MOV_B32", "V_ADD_U32", "V_ADD_CO_U32"]
        opcode = pick.choice([op for op in opcodes if op != "V_ADD_U32" or generation >= 9])
        count, reads, _, _ = VECTOR[opcode]
        is_long = count == 3 or ("_CO_" in opcode and generation >= 10) or pick.random() < 0.4
        first = "OvI" + "s" * (not reads) + "C" * (generation >= 10 or not (is_long or reads))
        kinds = [first] + ["OvvI" if is_long else "Ovv"] * (count - 1)
        sources = self.choose_sources(kinds)
        if is_long:
            pick.shuffle(sources)
        result = None if "CMP" in opcode else f"v{pick.randint(0, 5)}"
        self.add_vector(opcode, is_long, result, sources)

    def other_user(self):
        if self.target.flat and self.random.random() < 0.7:
            self.scratch_user()
        elif self.dead_vgprs:
            self.short_lived_address()
        else:
            self.vector_user()

    def short_lived_address(self):
        temporary = self.random.choice(self.dead_vgprs)
        self.add_vector("V_MOV_B32", False, temporary, [self.random.choice(self.objects)])
        self.add_vector("V_XOR_B32", False, "v6", [temporary, "v6"], killed=temporary)

    def scratch_user(self):
        """Moves a byte through memory: by frame index one way, and by number the other."""
        pick = self.random
        name, offset = pick.choice(self.objects[:3]), pick.choice([0, 1, 2047])
        offset = min(offset, self.sizes[self.objects.index(name)] - 1)
        pointer, result = f"v{8 + len(self.pointers)}", f"v{pick.randint(0, 5)}"
        self.pointers[pointer] = name, offset
        addresses = [("_SADDR", f"{name}, {offset}"), ("", f"{mir(pointer)}, 0")]
        pick.shuffle(addresses)
        (store, to), (load, origin) = addresses
        tail = "0, implicit $exec, implicit $flat_scr :: (volatile {} (s8), addrspace 5)"
        self.lines.append(f"SCRATCH_STORE_BYTE{store} $vgpr7, {to}, {tail.format('store')}")
        self.add(f"{mir(result)} = SCRATCH_LOAD_UBYTE{load} {origin}, {tail.format('load')}",
                 Step(result, "vcc", ["v7"], lambda value, vcc: (value & 0xFF, vcc)))

    def text(self):
        live = [*map(mir, self.live)]
        objects = [f"{{ id: {n}, size: {size}, alignment: {64 if self.realigned and n else 1} }}"
                   for n, size in enumerate(self.sizes)]
        fixed = [f"{{ id: {n}, offset: {offset}, size: 4 }}"
                 for n, offset in enumerate(self.fixed_offsets)]
        ending = "".join(", implicit " + reg for reg in live + ["$vcc"] * self.vcc_is_live)
        body = "\n    ".join(self.lines + ["S_ENDPGM 0" + ending])
        return f"""---
name: {self.name}
tracksRegLiveness: true
fixedStack: [{", ".join(fixed)}]
stack: [{", ".join(objects)}]
machineFunctionInfo:
  isEntryFunction: {str(self.is_entry).lower()}
  scratchRSrcReg: '{"$private_rsrc_reg" if self.target.flat else "$sgpr0_sgpr1_sgpr2_sgpr3"}'
  frameOffsetReg: '$sgpr33'
  stackPtrOffsetReg: '$sgpr32'
  argumentInfo:
    privateSegmentBuffer: {{ reg: '$sgpr0_sgpr1_sgpr2_sgpr3' }}
    privateSegmentWaveByteOffset: {{ reg: '$sgpr13' }}
body: |
  bb.0:
    liveins: $vcc, {", ".join(live)}
    {body}
...
"""

    def initial_state(self, lowered):
        """The registers at entry, and the objects' addresses in the frame that llc laid out."""
        pick = self.random
        base = 0 if self.is_entry else 128 if self.realigned else STACK_POINTER
        stack = lowered.split(f" {self.name}\n")[1].split("\nstack:")[1]
        offsets = [base + int(offset) for offset in re.findall(r" offset: (\d+)", stack)[:3]]
        offsets += [STACK_POINTER + offset for offset in self.fixed_offsets]
        state = {name: [offset for _ in LANES] for name, offset in zip(self.objects, offsets)}

        def number():
            return pick.choice([pick.getrandbits(32), MASK - pick.getrandbits(8)])

        for reg in self.live:
            state[reg] = [number() for _ in LANES] if reg[0] == "v" else [number()] * len(LANES)
        for reg, (name, offset) in self.pointers.items():
            state[reg] = [address + offset for address in state[name]]
        state["s13"] = state["scc"] = [0 for _ in LANES]
        state["vcc"] = [pick.getrandbits(1) for _ in LANES]
        return state

    def differences(self, lowered, object_file):
        state = self.initial_state(lowered)

        def show(reg):
            if reg == "vcc":
                return [str(sum(bit << lane for lane, bit in enumerate(state[reg])))]
            return [*map(str, state[reg] if reg[0] == "v" else state[reg][:1])]

        checked = self.live + ["vcc"] * self.vcc_is_live
        command = ["gcn-run", f"--function={self.name}", f"--threads={len(LANES)}"]
        command += [f"--set={reg}={','.join(show(reg))}" for reg in self.live + ["vcc"]]
        if not self.is_entry:
            checked.append("s32")
            state["s32"] = [STACK_POINTER * (1 if self.target.flat else self.target.wave)]
        command += [f"--print={reg}:u32" for reg in checked]
        for step in self.steps:
            step.apply(state)
        run = subprocess.run(command + self.target.run_flags, input=object_file, check=False,
                             stdout=subprocess.PIPE)
        if run.returncode:
            return ["gcn-run failed"]
        printed = run.stdout.decode().splitlines()
        return [f"{line}, but should be {' '.join(show(reg))}"
                for reg, line in zip(checked, printed, strict=True)
                if line.split(" = ")[1].split() != show(reg)]


def main(plugin, target_name, first_seed, last_seed):
    target = Target(target_name)
    functions = [Function(target, seed) for seed in range(int(first_seed), int(last_seed) + 1)]

    def llc(source, *flags):
        command = ["llc", f"-load-pass-plugin={plugin}", "-mtriple=amdgcn-amd-amdhsa", "-x=mir"]
        return subprocess.run([*command, *target.llc_flags, *flags, "-o", "-"], input=source,
                              stdout=subprocess.PIPE, check=True).stdout

    code = "".join(function.text() for function in functions).encode()
    for name in "gcn-park-frame-index", "prologepilog", "gcn-lower-frame-index":
        code = llc(code, f"-run-pass={name}", "-verify-machineinstrs")
        # In wave32, llc prints an implicit VCC as $vcc_lo but parses only $vcc.
        code = re.sub(rb"(implicit[-a-z ]* \$vcc)_lo", rb"\1", code)
    # Without a kernel descriptor, gcn-run gives the same registers and scratch to every function.
    code = code.replace(b"isEntryFunction: true", b"isEntryFunction: false")
    object_file = llc(code, "-start-after=prologepilog", "-filetype=obj")

    failures = 0
    for function in functions:
        if differences := function.differences(code.decode(), object_file):
            failures += 1
            print(f"{function.name} on {target_name}:", *differences, *function.lines, sep="\n  ")
    print(f"{len(functions)} functions, {failures} wrong")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
