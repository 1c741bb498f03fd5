"""Checks that side B of two JSON reports has the same functions with the same named figures."""

import json
import sys


def figures(path, keys):
    return {(target["cpu"], function["name"], key): function["b"][key]
            for target in json.load(open(path))["targets"]
            for function in target["functions"] for key in keys}


first, second = (figures(path, sys.argv[3:]) for path in sys.argv[1:3])
assert first and first == second, set(first.items()) ^ set(second.items())
