"""Compares side A's loop_slots in a JSON report with a count from llc's own loop comments."""

import json
import re
import subprocess
import sys

BLOCK = re.compile(r"^(?=\.LBB\d+_\d+:|; %bb\.\d+:)", re.MULTILINE)
INSTRUCTION = re.compile(r"^\t([a-z]\w*) *(\w*)", re.MULTILINE)


def slots(block):
    return sum(int(operand, 0) + 1 if mnemonic == "s_nop" else mnemonic != "s_delay_alu"
               for mnemonic, operand in INSTRUCTION.findall(block))


for target in json.load(open(sys.argv[1]))["targets"]:
    for function in target["functions"]:
        llc = ["llc", f"-mcpu={target['cpu']}", function["file"], "-o", "-"]
        assembly = subprocess.run(llc, check=True, stdout=subprocess.PIPE, text=True).stdout
        body = assembly.split(f"\n{function['name']}:")[1].split("\n.Lfunc_end")[0]
        expected = sum(slots(block) for block in BLOCK.split(body)
                       if "in Loop:" in block or "Loop Header:" in block)
        depths = [loop["a"]["depth"] for loop in function["loops"]]
        print(target["cpu"], function["name"], function["a"]["loop_slots"], depths, flush=True)
        assert function["a"]["loop_slots"] == expected, expected
        assert len(depths) == body.count("Loop Header:")
