"""Fails unless every rule fires in executed code or is listed as not executable.

A rule that gcn-fuzz did not reach needs a test named after it that calls gcn-run. That test is run
again here, to see that it passes and that the rule fires on the way to one of its objects.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def read_table(path):
    """Maps the first word of each line to the rest."""
    lines = (line.strip() for line in path.read_text().splitlines())
    rows = (line.split(maxsplit=1) for line in lines if line and not line.startswith("#"))
    return {row[0]: "".join(row[1:]) for row in rows}


def execution_tests(folder, rule):
    tests = folder.glob(f"{rule}.*")
    return [test.name for test in tests if re.search(r"(RUN|DEFINE):.*gcn-run", test.read_text())]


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
    return any(remark.search(file.read_text()) for file in scratch.glob(f"Output/{rule}.*.yaml"))


def find_faults(options, scratch):
    rules, fuzzed, excused = map(read_table, (options.rules, options.counts, options.excused))
    if not rules:
        yield f"{options.rules} names no rule"
    for rule, reason in excused.items():
        if rule not in rules:
            yield f"{rule}: in {options.excused.name}, but there is no such rule"
        elif not reason:
            yield f"{rule}: in {options.excused.name} without a reason"
        elif rule in fuzzed or execution_tests(options.tests, rule):
            yield f"{rule}: in {options.excused.name}, but it is executed"

    left = [rule for rule in rules if rule not in fuzzed and rule not in excused]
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
    parser.add_argument("tests", type=Path, help="the folder of execution tests")
    parser.add_argument("excused", type=Path, help="a rule and a reason on each line")
    with tempfile.TemporaryDirectory() as scratch:
        faults = list(find_faults(parser.parse_args(), Path(scratch)))
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
