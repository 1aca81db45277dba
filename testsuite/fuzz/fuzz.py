#!/usr/bin/env python3
"""Checks the derivatives of random programs against differences in quadruple precision."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from program import generate
from reduce import reduce
from runner import Runner, Verdict, source

PROGRAMS_PER_FILE = 10

# Every file is built with the first flags, and the files take turns at the others.
USUAL_FLAGS = ("-O0", "-O2")
OCCASIONAL_FLAGS = (
    "-O3 -march=native",
    "-O0 -DSECOND_ORDER",
    "-O1 -fsanitize=address",
    "-Os -g -fwrapv -fno-strict-aliasing",
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plugin", type=Path, required=True, help="libautodiff.so")
    parser.add_argument("--gcc", default="gcc", help="the compiler that it was built for")
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=1000, help="of programs")
    parser.add_argument("--flags", action="append", help="compile with these, as in --flags=-O1; may repeat")
    parser.add_argument("--summary", type=Path, help="write a PASS or FAIL line for each check to this file")
    parser.add_argument("--show", action="store_true", help="print the program of --seed")
    parser.add_argument("--reduce", action="store_true", help="print the smallest part of it that still fails")
    return parser.parse_args()


def default_flags(seed: int) -> list[str]:
    return [*USUAL_FLAGS, OCCASIONAL_FLAGS[seed // PROGRAMS_PER_FILE % len(OCCASIONAL_FLAGS)]]


def describe(verdict: Verdict) -> str:
    return f"seed {verdict.seed} at {verdict.flags} {verdict.status}: {verdict.detail}"


def run_batch(runner: Runner, seeds: range, flags: list[str] | None) -> list[Verdict]:
    verdicts: list[Verdict] = []
    for start in range(0, len(seeds), PROGRAMS_PER_FILE):
        programs = [generate(seed) for seed in seeds[start : start + PROGRAMS_PER_FILE]]
        for verdict in runner.check(programs, flags or default_flags(programs[0].seed)):
            verdicts.append(verdict)
            if verdict.status != "passed":
                print(describe(verdict), flush=True)
    return verdicts


def run_reduction(runner: Runner, seed: int, flags: list[str] | None) -> int:
    program = generate(seed)
    for verdict in runner.check([program], flags or [*USUAL_FLAGS, *OCCASIONAL_FLAGS]):
        if verdict.status != "passed":
            print(f"/* {describe(reduce(runner, program, verdict))} */\n{source([program])}", end="")
            return 0
    print(f"seed {seed} passes", file=sys.stderr)
    return 1


def status_of(verdict: Verdict) -> str:
    return "skipped" if verdict.detail == "0" else verdict.status


def write_summary(path: Path, verdicts: list[Verdict]) -> None:
    """In the form of DejaGnu's, so that the two are counted together."""
    words = {"passed": "PASS", "failed": "FAIL", "refused": "UNSUPPORTED", "skipped": "UNTESTED"}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{words[status_of(verdict)]}: {describe(verdict)}\n" for verdict in verdicts))


def report(count: int, verdicts: list[Verdict]) -> int:
    totals = Counter(status_of(verdict) for verdict in verdicts)
    points = sum(int(verdict.detail) for verdict in verdicts if verdict.status == "passed")
    others = ", ".join(f"{totals[status]} {status}" for status in ("skipped", "refused", "failed"))
    print(f"{count} programs, {len(verdicts)} builds: {totals['passed']} passed at {points} points, {others}")
    return 1 if totals["failed"] or not totals["passed"] else 0


def main() -> int:
    arguments = parse_arguments()
    if arguments.show:
        print(source([generate(arguments.seed)]), end="")
        return 0
    with tempfile.TemporaryDirectory() as directory:
        runner = Runner(arguments.gcc, arguments.plugin.resolve(), Path(directory))
        if arguments.reduce:
            return run_reduction(runner, arguments.seed, arguments.flags)
        verdicts = run_batch(runner, range(arguments.seed, arguments.seed + arguments.count), arguments.flags)
    if arguments.summary:
        write_summary(arguments.summary, verdicts)
    return report(arguments.count, verdicts)


if __name__ == "__main__":
    sys.exit(main())
