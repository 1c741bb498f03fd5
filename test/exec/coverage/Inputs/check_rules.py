"""Fails unless every rule fires in executed code.

A rule that gcn-fuzz did not reach needs a test named after it that calls gcn-run. That test is run
again here, to see that it passes and that the rule fires on the way to one of its objects.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def first_words(path):
    return [line.split()[0] for line in path.read_text().splitlines() if line.strip()]


def execution_tests(folder, rule):
    tests = (test for test in sorted(folder.rglob(f"{rule}.*")) if "Inputs" not in test.parts)
    return [str(test.relative_to(folder)) for test in tests
            if re.search(r"(RUN|DEFINE):.*gcn-run", test.read_text())]


def run_tests(options, names, scratch):
    """Runs the tests with their remarks kept in `scratch`. Returns lit's report if one fails."""
    suite = Path(__file__).parent / "recording"
    command = [sys.executable, options.lit, "--succinct", "--verbose"]
    command += [f"-Dsite_config={options.site_config}", f"-Dtests={options.tests.resolve()}"]
    command += [f"-Dscratch={scratch}", *(suite / name for name in names)]
    run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return run.stdout if run.returncode else None


def fired_in_own_test(rule, scratch):
    remark = re.compile(rf"^Pass: +gcn\nName: +{re.escape(rule)}$", re.MULTILINE)
    return any(remark.search(file.read_text()) for file in scratch.rglob(f"Output/{rule}.*.yaml"))


def find_faults(options, scratch):
    rules, fuzzed = first_words(options.rules), first_words(options.counts)
    if not rules:
        yield f"{options.rules} names no rule"
    left = [rule for rule in rules if rule not in fuzzed]
    tests = {rule: execution_tests(options.tests, rule) for rule in left}
    names = [name for rule in left for name in tests[rule]]
    if names and (report := run_tests(options, names, scratch)):
        yield f"an execution test fails:\n{report}"
    for rule in left:
        if not tests[rule]:
            yield f"{rule}: needs a test of that name that calls gcn-run, in {options.tests}"
        elif not fired_in_own_test(rule, scratch):
            yield f"{rule}: does not fire in an object that {' or '.join(tests[rule])} compiles"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lit", required=True)
    parser.add_argument("--site-config", required=True, help="the build's lit.site.cfg.py")
    parser.add_argument("rules", type=Path, help="the output of -gcn-list-rules")
    parser.add_argument("counts", type=Path, help="the output of gcn-fuzz --rule-counts")
    parser.add_argument("tests", type=Path, help="the folder in and below which tests are")
    with tempfile.TemporaryDirectory() as scratch:
        faults = list(find_faults(parser.parse_args(), Path(scratch)))
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
