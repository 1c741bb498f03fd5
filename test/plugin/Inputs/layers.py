"""layers.py ROOT: prints each include that points against the layers, and each circle of includes.

A source file and the header of its name count as one.
"""

import graphlib
import pathlib
import re
import sys

LAYERS = ["plugin/", "passes/", "core/rewrite/", "core/analysis/", "core/isa/", "shim/", "include/"]


def layer(name):
    return next((n for n, folder in enumerate(LAYERS) if name.startswith(folder)), None)


def fault(source, header):
    if source.startswith("tools/"):
        return layer(header) is not None and "a tool shares code with the plugin"
    if layer(header) is None or layer(header) < layer(source):
        return "it points up the layers"
    if header == "shim/mutators" and not source.startswith(("core/rewrite/", "shim/")):
        return "only core/rewrite may change a function"
    if header.startswith("passes/") and source.startswith("passes/") and header != "passes/passes":
        return source.split("/")[1] != header.split("/")[1] and "a pass includes another"
    return False


def main(root):
    graph = {}
    for folder in [*LAYERS, "tools/"]:
        for path in sorted((root / folder).rglob("*.[ch]*")):
            source = str(path.relative_to(root).with_suffix(""))
            for name in re.findall(r'^#include "(.*)"', path.read_text(errors="replace"), re.M):
                found = [base / name for base in path.parents if (base / name).exists()]
                if not found:  # generated
                    continue
                header = str(found[0].relative_to(root).with_suffix(""))
                if why := fault(source, header):
                    print(f"{path.relative_to(root)} includes {name}: {why}")
                if header != source:
                    graph.setdefault(source, set()).add(header)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        print("a circle:", " <- ".join(error.args[1]))
    print(f"{len(graph)} files read")


main(pathlib.Path(sys.argv[1]))
