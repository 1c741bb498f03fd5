"""check_debug_info.py PLUGIN CPU FILE...: runs each of our passes with and without debug info.

Each instance of a pass gets the Machine IR that reaches it in the pipeline, once as it is and once
after mir-debugify has given every instruction a location and every result a DBG_VALUE. Stock passes
are left out of the comparison because several of them do react to debug info.
"""

import re
import subprocess
import sys
from collections import Counter


def llc(*flags: str, stdin: str = "") -> subprocess.CompletedProcess:
    plugin, cpu = sys.argv[1:3]
    command = ["llc", f"-load-pass-plugin={plugin}", f"-mcpu={cpu}", "-o", "-", *flags]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


def succeeded(result: subprocess.CompletedProcess) -> str:
    if result.returncode:
        sys.exit(f"{' '.join(result.args)} failed:\n{result.stderr[-2000:]}")
    return result.stdout


def our_instances() -> list[tuple[str, int]]:
    ours = {rule.split()[1] for rule in succeeded(llc("-gcn-list-rules")).splitlines()}
    pipeline = llc("-mtriple=amdgcn", "-debug-pass=Arguments").stderr.split()
    counts = Counter(word[1:] for word in pipeline if word[1:] in ours)
    return [(name, instance) for name, count in counts.items() for instance in range(count)]


def bodies(mir: str) -> dict[str, list[str]]:
    """Each function's instructions."""
    found = re.findall(r"^name: +(\S+).*?^body:.*?\n(.*?)^\.\.\.$", mir, re.M | re.S)
    instruction = r"^ {4}(?!successors:|liveins:|})( *\S.*)"
    return {name: re.findall(instruction, body, re.M) for name, body in found}


def code(body: list[str]) -> list[str]:
    """Metadata is numbered differently once there is more of it."""
    debug = r",? debug-location !(DILocation\(.*?\)|\d+)|(?<=!)\d+"
    return [re.sub(debug, "", line) for line in body if not line.startswith("DBG_")]


def values(body: list[str]) -> list[str]:
    return [line for line in body if line.startswith("DBG_")]


def registers(lines: list[str]) -> set[str]:
    return set(re.findall(r"%\d+", "\n".join(lines)))


def faults(plain: list[str], before: list[str], after: list[str]) -> list[str]:
    # mir-debugify leaves out the insides of bundles, which are indented.
    unlocated = [line for line in after if "debug-location" not in line and line[0] != " "]
    found = [f"loses the location of {line}" for line in unlocated]
    if code(after) != code(plain):
        pairs = zip([*code(plain), "the end"], [*code(after), "the end"])
        found.append(next(f"gives {b} for {a}" for a, b in pairs if a != b))
    if len(values(after)) < len(values(before)):
        found.append("erases a DBG_VALUE")
    stale = registers(values(after)) - registers(code(after))
    return found + [f"leaves a DBG_VALUE of {register}, which is gone" for register in stale]


def main() -> int:
    checked = fault_count = 0
    for name, instance in our_instances():
        for path in sys.argv[3:]:
            mir = succeeded(llc(path, f"-stop-before={name},{instance}"))
            # In wave32, LLVM prints an implicit VCC as VCC_LO, and reads it only as VCC.
            mir = re.sub(r"(implicit[a-z -]* \$vcc)_lo", r"\1", mir)
            debugified = llc("-x=mir", "-run-pass=mir-debugify", stdin=mir)
            # Before finalize-isel, LLVM cannot read back a use of its placeholder registers.
            if debugified.returncode and re.search(r"\$(private_rsrc|sp|fp)_reg", debugified.stderr):
                continue
            before = bodies(succeeded(debugified))
            plain, after = (
                bodies(succeeded(llc("-x=mir", f"-run-pass={passes}", stdin=mir)))
                for passes in (name, f"mir-debugify,{name}")
            )
            checked += len(plain)
            for function in plain:
                for fault in faults(plain[function], before[function], after[function]):
                    fault_count += 1
                    print(f"{function}: with debug info, {name},{instance} {fault}")
    print(f"{checked} runs of a pass checked, {fault_count} faults")
    return bool(fault_count)


if __name__ == "__main__":
    sys.exit(main())
