"""Plants one-line bugs in a copy of the source, and counts those that the tests catch.

    scripts/mutate modelacc_gui/data --exclude data/guess --sample 60 --seed 1

The bugs are Cosmic Ray's, less those in type annotations and those that do not compile. Each meets
only the tests that run its line. build/mutate.json keeps that map, and is refreshed for the test
files that changed, or whose mutated source did. Delete it after changing a helper of the tests.
Tests must share a result through a fixture, or only the first of them seems to run its lines.
Paths are relative to the project's root. It forks, so it does not run on Windows.
"""

import argparse
import difflib
import gc
import hashlib
import importlib
import json
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import coverage
import pytest
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names
from msgspec import Struct

ROOT = Path(__file__).resolve().parents[1]
MAP = ROOT / "build" / "mutate.json"
PACKAGE = "modelacc_gui"
SLOW_TESTS = ("tests/ui/", "tests/end_to_end/")
# Imported once, before forking. Polars is not among them, as its threads would not survive a fork.
PRELOADED = (
    "hypothesis.strategies",
    "matplotlib.figure",
    "PySide6.QtWidgets",
    "scipy.stats",
    "sklearn.metrics",
    "statsmodels.api",
)
SPARE_SECONDS = 15
MOST_BYTES = 8 * 2**30
PUNCTUATION = {"(", ")", "[", "]", ",", ".", ":", "="}


class Mutant(Struct):
    path: str
    operator: object
    occurrence: int
    line: int
    statement_line: int
    in_function: bool


def lineage(node):
    while node.parent:
        yield node, node.parent
        node = node.parent


def in_annotation(node):
    return any(
        parent.type == "tfpdef"
        or (parent.type == "funcdef" and child is parent.annotation)
        or (parent.type == "annassign" and child is parent.children[1])
        for child, parent in lineage(node)
    )


def mutants_of(path, operators):
    seen = Counter()
    for node in ast_nodes(get_ast(Path(path).read_text("utf-8"))):
        if node.type in ("name", "string", "newline") or getattr(node, "value", "") in PUNCTUATION:
            continue
        for operator in operators:
            for (line, _), _ in operator.mutation_positions(node):
                seen[operator] += 1
                if in_annotation(node):
                    continue
                blocks = [pair for pair in lineage(node) if pair[1].type == "suite"]
                yield Mutant(
                    path=path,
                    operator=operator,
                    occurrence=seen[operator] - 1,
                    line=line,
                    statement_line=blocks[0][0].start_pos[0] if blocks else line,
                    in_function=any(suite.parent.type == "funcdef" for _, suite in blocks),
                )


def drawn(sources, seed):
    """Gives every mutant that compiles, with its file's new text, in a random order."""
    kinds = [get_operator(name) for name in sorted(operator_names())]
    operators = [kind() for kind in kinds if not kind.arguments()]
    mutants = [mutant for path in sources for mutant in mutants_of(path, operators)]
    print(f"{len(mutants)} mutants in {len(sources)} files")
    random.Random(seed).shuffle(mutants)
    for mutant in mutants:
        code = mutate_code(Path(mutant.path).read_text("utf-8"), mutant.operator, mutant.occurrence)
        try:
            compile(code, mutant.path, "exec")
        except SyntaxError:
            continue
        yield mutant, code


def forked(work, seconds):
    """Runs `work` in silence in a child, and gives its exit code, which is negative if it hung."""
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    code = 1
    try:
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        # Processor time, so that a busy machine kills no mutant. The alarm is for deadlocks.
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        signal.alarm(10 * seconds)
        code = int(work())
    finally:
        os._exit(code)


def run_pytest(files, plugin, *options):
    quiet = ["-p", "no:cacheprovider", "--tb=no", "--basetemp=scratch"]
    return pytest.main([*quiet, *options, *files], plugins=[plugin])


def digest(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


class Mapper:
    """A pytest plugin that notes each test's time, and the lines that it or its fixtures run."""

    def __init__(self):
        self.coverage = coverage.Coverage(data_file=None, include=[f"{Path.cwd()}/{PACKAGE}/*"])
        self.context = ""
        self.tests_of = defaultdict(set)
        self.seconds = {}
        self.failed = set()

    def switch(self, context):
        self.context = context
        self.coverage.switch_context(context)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item):
        self.switch(item.nodeid)
        for context in [item.nodeid, *(f"{item.path} {name}" for name in item.fixturenames)]:
            self.tests_of[context].add(item.nodeid)
        self.path = item.path
        start = time.process_time()
        result = yield
        self.seconds[item.nodeid] = time.process_time() - start
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        outer = self.context
        if fixturedef.scope != "function":
            self.switch(f"{self.path} {fixturedef.argname}")
        try:
            return (yield)
        finally:
            self.switch(outer)

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.failed.add(report.nodeid)

    pytest_collectreport = pytest_runtest_logreport

    def write(self, files, known):
        self.coverage.start()
        run_pytest(files, self, "--continue-on-collection-errors")
        self.coverage.stop()
        for file in files:
            failed = sorted(test for test in self.failed if test.partition("::")[0] == file)
            known[file] = {"digests": {file: digest(file)}, "failed": failed, "tests": {}}
        data = self.coverage.get_data()
        for measured in data.measured_files():
            source = os.path.relpath(measured)
            source_digest = digest(source)
            for line, contexts in data.contexts_by_lineno(measured).items():
                for test in set().union(*(self.tests_of[each] for each in contexts)) - self.failed:
                    entry = known[test.partition("::")[0]]
                    entry["digests"][source] = source_digest
                    blank = {"seconds": self.seconds[test], "lines": {}}
                    lines = entry["tests"].setdefault(test, blank)["lines"]
                    lines.setdefault(source, []).append(line)
        MAP.parent.mkdir(exist_ok=True)
        MAP.write_text(json.dumps(known))
        return 0


def mapped_tests(files, sources):
    """Gives each passing test's seconds and lines, after running the files that are stale."""
    known = json.loads(MAP.read_text()) if MAP.exists() else {}

    def is_stale(file):
        if file not in known:
            return True
        digests = known[file]["digests"]
        return any(digests[path] != digest(path) for path in [file, *sources] if path in digests)

    stale = [file for file in files if is_stale(file)]
    if stale:
        print(f"Mapping {len(stale)} test files")
        if forked(lambda: Mapper().write(stale, known), seconds=3600):
            sys.exit("The tests could not be mapped.")
        known = json.loads(MAP.read_text())
    for file in files:
        for test in known[file]["failed"]:
            print(f"Left out, as it fails with no mutant: {test}")
    return {test: facts for file in files for test, facts in known[file]["tests"].items()}


def covering(mutant, tests):
    """Names the tests that reach a mutant: those of its own folder first, then the quickest."""
    lines = {test: facts["lines"].get(mutant.path, ()) for test, facts in tests.items()}
    if mutant.in_function:
        names = [test for test in tests if mutant.line in lines[test]]
        # A constant on a line of its own leaves no trace.
        names = names or [test for test in tests if mutant.statement_line in lines[test]]
    else:
        names = [test for test in tests if lines[test]]
    mirror = Path("tests", *Path(mutant.path).parent.parts[1:])
    if not mutant.in_function and not names:
        names = [test for test in tests if test.startswith(f"{mirror}/")]
    return sorted(
        names, key=lambda test: (not test.startswith(f"{mirror}/"), tests[test]["seconds"])
    )


class Chooser(Struct, eq=False):
    """A pytest plugin that runs the named tests, with their files in that order."""

    names: list

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        # Within a file the order is pytest's, which sets each shared fixture up only once.
        files = [name.partition("::")[0] for name in self.names]
        chosen = [item for item in items if item.nodeid in self.names]
        items[:] = sorted(chosen, key=lambda item: files.index(item.nodeid.partition("::")[0]))


def rewrite(path, code):
    Path(path).write_text(code, "utf-8")
    # Bytecode is trusted if the size and the second of writing are the same.
    Path(importlib.util.cache_from_source(path)).unlink(missing_ok=True)


def fate(mutant, code, tests, budget):
    names = covering(mutant, tests)
    if not names:
        return "not covered"
    chosen = []
    seconds = 0
    for name in names:
        if not chosen or seconds + tests[name]["seconds"] <= budget:
            chosen.append(name)
            seconds += tests[name]["seconds"]
    files = sorted({name.partition("::")[0] for name in chosen})
    original = Path(mutant.path).read_text("utf-8")
    rewrite(mutant.path, code)
    limit = SPARE_SECONDS + round(2 * seconds)
    status = forked(lambda: run_pytest(files, Chooser(chosen), "-x"), limit)
    rewrite(mutant.path, original)
    if status < 0:
        is_innocent = forked(lambda: run_pytest(files, Chooser(chosen), "-x"), limit) != 0
        return "not judged, as its tests fail without it" if is_innocent else "hung or crashed"
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        return "killed"
    return "survived" if chosen == names else "survived the quickest tests"


def one_line_diff(mutant, code):
    before = Path(mutant.path).read_text("utf-8").splitlines()
    changes = list(difflib.unified_diff(before, code.splitlines(), n=0))[3:]
    return "  ".join(f"{line[0]} {line[1:].strip()}" for line in changes)


def files_in(paths, pattern):
    found = set()
    for path in map(Path, paths):
        if not path.exists():
            sys.exit(f"There is no {path}.")
        found.update(map(str, path.rglob(pattern) if path.is_dir() else [path]))
    return sorted(found)


def measure(options):
    sources = files_in(options.paths, "*.py")
    sources = [path for path in sources if not any(part in path for part in options.exclude)]
    files = files_in(options.tests or ["tests"], "test_*.py")
    if not options.tests:
        files = [file for file in files if not file.startswith(SLOW_TESTS)]
    tests = mapped_tests(files, sources)
    fates = Counter()
    for mutant, code in drawn(sources, options.seed):
        outcome = fate(mutant, code, tests, options.seconds)
        fates[outcome] += 1
        if outcome != "killed":
            print(f"{mutant.path}:{mutant.line} {outcome}: {one_line_diff(mutant, code)}")
        if fates.total() == options.sample:
            break
    killed = fates["killed"] + fates["hung or crashed"]
    rate = killed / max(fates.total(), 1)
    print(f"Killed {killed} of {fates.total()} ({rate:.0%}), seed {options.seed}: {dict(fates)}")


def main():
    parser = argparse.ArgumentParser(
        prog="scripts/mutate", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("paths", nargs="+", type=os.path.relpath, help="folders or files of the source")
    add("--sample", type=int, metavar="N", help="how many mutants to draw (default: all)")
    add("--seed", type=int, default=0, metavar="S")
    add("--exclude", action="append", default=[], metavar="PATTERN", help="part of a path to skip")
    add("--tests", nargs="+", type=os.path.relpath, help="default: all but ui and end_to_end")
    add("--seconds", type=float, default=10, help="of tests for each mutant, at most (default: 10)")
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    for name in PRELOADED:
        importlib.import_module(name)
    gc.freeze()
    with tempfile.TemporaryDirectory(prefix="mutate-") as copy:
        ignored = shutil.ignore_patterns(".*", "__pycache__", "build", "dist")
        shutil.copytree(ROOT, copy, ignore=ignored, dirs_exist_ok=True)
        os.chdir(copy)
        sys.path.insert(0, copy)
        os.environ["PYTHONPATH"] = copy
        sys.dont_write_bytecode = False
        measure(options)


if __name__ == "__main__":
    main()
