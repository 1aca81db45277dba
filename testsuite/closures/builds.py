"""Builds a file of programs with the specializer off and on, and compares their traces."""

import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from generator import Program, is_tame, source
from runner import execute, find_crash

HERE = Path(__file__).resolve().parent
OFF = "-fplugin-arg-libautodiff-closures=off"
REFERENCE_FLAGS = f"-O0 {OFF}"

# glibc fills new and freed blocks. A trampoline cannot run on the sanitizer's own stack, and jumps leak.
ENVIRONMENT = {"MALLOC_PERTURB_": "191", "ASAN_OPTIONS": "detect_leaks=0:detect_stack_use_after_return=0"}

# What the remarks say the specializer did.
EVENTS = {
    "calls of clones": r"optimized: specialized '",
    "calls made direct": r"optimized: made the call of",
    "trampolines removed": r"optimized: removed the trampoline",
    "trampolines kept": r"missed: '\w+' keeps its trampoline",
}


@dataclass(frozen=True)
class Failure:
    kind: str  # compiler, error, generator, trampoline or trace; or gcc, which is not the specializer's
    flags: str
    detail: str

    def __str__(self) -> str:
        return f"at {self.flags}: {self.kind}: {self.detail}"


@dataclass
class Report:
    failures: dict[int, Failure] = field(default_factory=dict)  # by seed
    events: Counter[str] = field(default_factory=Counter)


class BuildFailed(Exception):
    def __init__(self, flags: str, errors: str) -> None:
        crash = find_crash(errors)
        self.failure = Failure("compiler" if crash else "error", flags, crash or errors.strip()[:400])


@dataclass(frozen=True)
class Builder:
    compiler: str
    plugin: Path
    harness: Path  # an object file

    def compile(self, directory: str, flags: str) -> str:
        """Returns the remarks."""
        options = ["-std=gnu17", "-w", f"-I{HERE}", f"-fplugin={self.plugin}", "-fopt-info-ipa-optimized-missed"]
        checks = [] if OFF in flags else ["-fchecking=2"]
        compiled = execute(directory, [self.compiler, *options, *checks, *flags.split(), "-c", "programs.c"])
        if compiled.returncode:
            errors = [line for line in compiled.stderr.splitlines() if not re.search("(optimized|missed): ", line)]
            raise BuildFailed(flags, "\n".join(errors))
        return compiled.stderr

    def run(self, directory: str, flags: str, stack: str = "execstack") -> dict[int, str]:
        """Links what was compiled last. Returns each seed's trace and wait status."""
        options = [flag for flag in flags.split() if not flag.startswith("-fplugin")]
        linked = execute(directory, [self.compiler, "-w", *options, f"-Wl,-z,{stack}", "programs.o", str(self.harness)])
        ran = linked if linked.returncode else execute(directory, ["./a.out"], **ENVIRONMENT)
        if ran.returncode:
            raise BuildFailed(flags, ran.stderr)
        return {int(seed): rest for seed, _, rest in (line.partition(" ") for line in ran.stdout.splitlines())}

    def fails_without_pass(self, directory: str, flags: str) -> bool:
        """GCC's own checks reject some of the code that it makes for nested functions."""
        try:
            self.compile(directory, f"{flags} {OFF} -fchecking=2")
        except BuildFailed:
            return True
        return False

    def compare(self, directory: str, flags: str, expected: dict[int, str], report: Report) -> None:
        try:
            remarks = self.compile(directory, flags)
        except BuildFailed as error:
            if self.fails_without_pass(directory, flags):
                error.failure = replace(error.failure, kind="gcc")
            raise
        report.events.update({event: len(re.findall(pattern, remarks)) for event, pattern in EVENTS.items()})
        is_hardened = all(map(is_tame, expected)) and "closure-growth" not in flags
        found = self.run(directory, flags, "noexecstack" if is_hardened else "execstack")
        wrong = [seed for seed in expected if found[seed] != expected[seed] and seed not in report.failures]
        if not wrong:
            return
        with_stack = self.run(directory, flags)
        self.compile(directory, f"{flags} {OFF}")
        without_pass = self.run(directory, flags)
        for seed in wrong:
            kind = "trace" if without_pass[seed] == expected[seed] else "gcc"
            kind = "trampoline" if with_stack[seed] == expected[seed] else kind
            detail = f"trace and status are '{found[seed]}', not '{expected[seed]}'"
            report.failures[seed] = Failure(kind, flags, detail)

    def check_together(self, programs: Sequence[Program], flag_sets: Sequence[str]) -> Report:
        report = Report()
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, "programs.c").write_text(source(programs))
            self.compile(directory, REFERENCE_FLAGS)
            expected = self.run(directory, REFERENCE_FLAGS)
            for seed, outcome in expected.items():
                if not outcome.endswith(" 0"):
                    report.failures[seed] = Failure("generator", REFERENCE_FLAGS, f"wait status{outcome}")
            for flags in flag_sets:
                self.compare(directory, flags, expected, report)
        return report

    def check(self, programs: Sequence[Program], flag_sets: Sequence[str]) -> Report:
        """A file that does not build is halved. If both halves build, all of it is at fault."""
        try:
            return self.check_together(programs, flag_sets)
        except BuildFailed as error:
            half = len(programs) // 2
            parts = [self.check(part, flag_sets) for part in (programs[:half], programs[half:]) if half]
            failures = {seed: failure for part in parts for seed, failure in part.failures.items()}
            events = sum((part.events for part in parts), Counter[str]())
            return Report(failures or {program.seed: error.failure for program in programs}, events)


def make_builder(compiler: str, plugin: Path, directory: str) -> Builder:
    compiled = execute(directory, [compiler, "-O1", "-c", str(HERE / "harness.c")])
    if compiled.returncode:
        raise SystemExit(compiled.stderr)
    return Builder(compiler, plugin, Path(directory, "harness.o"))
