#!/usr/bin/env python3
"""Checks that the judge and the oracle tell bad programs from good ones, and for the right reason."""

import argparse
import re
import sys
from pathlib import Path

from program import PARAMETERS, Program
from runner import Runner
from tree import Statement

# OPTIMIZED(p, q) is p in the build that the oracle reads, and q in the other.
MACROS = "#undef OPTIMIZED\n#ifdef __OPTIMIZE__\n#define OPTIMIZED(p, q) q\n#else\n#define OPTIMIZED(p, q) p\n#endif"
DESCRIPTION = "8, 1, {8, 8, 1, 1, 1, 1, 1}, 1 << Y"

# A body, and a pattern for its verdict.
CASES = (
    ("return a * sin(x[1]);", "passed 12"),
    ("return fmax(a, frozen(a)) + fabs(b - frozen(b)) + floor(x[0]);", "passed 12"),
    ("return exp(800 + a);", "unchecked 0"),
    ("return OPTIMIZED(a, frozen(a));", "failed.* tangent: element"),
    ("return b + 1e-9 * OPTIMIZED(a, frozen(a));", "failed.* tangent: element"),
    ("y[3] = OPTIMIZED(a * b, a * frozen(b)); return 0;", "failed.* tangent: element"),
    ("OPTIMIZED(, abort()); return a;", "failed.* crash"),
    ("double u[2]; u[0] = a; return u[m > 0];", "failed.* oracle: uninitialized"),
    ("double u[2] = {a, b}; return u[m];", "failed.* oracle: an access out of bounds"),
    ("double *p = malloc(8); *p = a; free(p); return *p;", "failed.* oracle: memory is used after"),
    ("double *p; { double u[m + 1]; u[0] = a; p = u; } return *p;", "failed.* oracle: memory is used after"),
    ("return a * (2147483647 + m > n);", "failed.* oracle: signed overflow"),
    ('__asm__("addsd %0, %0" : "+x"(a)); return a;', "refused"),
)


def make_program(seed: int, body: str) -> Program:
    function = Statement(MACROS, f"DIFFERENTIABLE double f{seed}({PARAMETERS.format('')}) {{", body, "}")
    return Program(seed, [function], DESCRIPTION)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gcc")
    for name in ("plugin", "judge", "summary"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    runner = Runner(arguments.gcc, arguments.plugin.resolve(), arguments.judge.resolve())
    summary = ""
    for verdict in runner.check([make_program(seed, body) for seed, (body, _) in enumerate(CASES)], ["-O2"]):
        body, pattern = CASES[verdict.seed]
        text = f"{verdict.status} {verdict.checked} {verdict.detail}"
        summary += f"{'PASS' if re.match(pattern, text) else 'FAIL'}: {body} {text}\n"
    arguments.summary.parent.mkdir(parents=True, exist_ok=True)
    arguments.summary.write_text(summary)
    print(summary, end="")
    return 0 if summary.count("PASS: ") == len(CASES) else 1


if __name__ == "__main__":
    sys.exit(main())
