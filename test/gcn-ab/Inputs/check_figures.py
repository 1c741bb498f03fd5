"""Compares side A of a JSON report with what llc's assembly and llvm-readelf say of the input."""

import json
import re
import subprocess
import sys

COMMENTS = {"vgprs": "NumVgprs", "sgprs": "TotalNumSgprs", "scratch": "ScratchSize",
            "occupancy": "Occupancy"}
FIELDS = {"sgprs": "sgpr_count", "vgprs": "vgpr_count", "sgpr_spills": "sgpr_spill_count",
          "vgpr_spills": "vgpr_spill_count"}
CLASSES = ["valu", "salu", "memory", "other"]


def run(*command, stdin=None):
    return subprocess.run(command, input=stdin, check=True, stdout=subprocess.PIPE).stdout


def check_function(function, assembly, symbols):
    name, figures = re.escape(function["name"]), function["a"]
    assert figures["bytes"] == int(re.search(rf"(\d+) FUNC .* {name}$", symbols, re.M)[1])
    body, rest = re.search(rf"^{name}:(.*?)^\.Lfunc_end(.*)", assembly, re.M | re.S).groups()
    assert figures["instructions"] == len(re.findall(r"^\t[a-z]", body, re.M))
    assert figures["instructions"] == sum(figures[key] for key in CLASSES)
    assert figures["valu"] == len(re.findall(r"^\tv_", body, re.M))
    assert figures["memory"] == len(re.findall(r"^\t\w*(load|store)_", body, re.M))
    comments = rest.split("-- Begin function")[0]
    assert function["kernel"] == ("; Kernel info:" in comments)
    for key, label in COMMENTS.items():
        found = re.search(rf"^; {label}: (.*)", comments, re.M)
        if not found:
            assert figures[key] is None, key
        elif found[1].isdigit():
            assert figures[key] == int(found[1]), key
        else:
            assert figures[key] is not None, key


def check_metadata(function, notes):
    """The object's metadata has the final values where the assembly has formulas."""
    symbol = rf"\.symbol: +{function['name']}\.kd"
    entry = next(e for e in re.split(r"^  - ", notes, flags=re.M) if re.search(symbol, e))
    for key, field in FIELDS.items():
        if key == "vgprs" and function["a"]["agprs"]:
            key, field = "agprs", "agpr_count"  # vgpr_count then covers both kinds
        assert function["a"][key] == int(re.search(rf"\.{field}: +(\d+)", entry)[1]), key


report, source = sys.argv[1:]
for target in json.load(open(report))["targets"]:
    llc = ["llc", "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={target['cpu']}", source, "-o", "-"]
    assembly = run(*llc).decode()
    object_file = run(*llc, "-filetype=obj", "-save-temp-labels")
    elf = run("llvm-readelf", "--symbols", "--notes", "-", stdin=object_file).decode()
    for function in target["functions"]:
        print(target["cpu"], function["name"], json.dumps(function["a"]), flush=True)
        check_function(function, assembly, elf)
        if function["kernel"]:
            check_metadata(function, elf)
