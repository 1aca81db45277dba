"""Compiles programs, several to a file, and runs them under the harness."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from program import Program

HERE = Path(__file__).resolve().parent
COMMON_FLAGS = ("-std=gnu17", "-w", "-ffp-contract=off", f"-I{HERE}")
SECONDS = 300

# glibc then fills new and freed blocks, so that reading either gives wrong numbers.
ENVIRONMENT = {**os.environ, "LC_ALL": "C", "MALLOC_PERTURB_": "191", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


@dataclass(frozen=True)
class Verdict:
    seed: int
    flags: str
    status: str  # passed, refused or failed
    detail: str  # the number of points checked, or "KIND: MESSAGE"

    def kind(self) -> tuple[str, str]:
        return self.status, self.detail.partition(":")[0]


def source(programs: Sequence[Program]) -> str:
    return '#include "prelude.h"\n\n' + "\n".join(program.text() for program in programs)


def explain(errors: str) -> tuple[str, str]:
    crash = re.search(r"internal compiler error.*|.*Assertion.*", errors)
    refusal = re.search(r"cannot differentiate.*", errors)
    if refusal and not crash:
        return "refused", refusal[0]
    return "failed", f"compiler: {crash[0] if crash else errors.strip()[:300]}"


class Runner:
    def __init__(self, compiler: str, plugin: Path, directory: Path) -> None:
        self.compiler, self.plugin, self.directory = compiler, plugin, directory
        self.compile("-O2", "-c", str(HERE / "harness.c")).check_returncode()

    def execute(self, *command: str) -> subprocess.CompletedProcess[str]:
        try:
            return subprocess.run(
                command, cwd=self.directory, env=ENVIRONMENT, capture_output=True, text=True, timeout=SECONDS
            )
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 1, "", f"no answer in {SECONDS} seconds")

    def compile(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return self.execute(self.compiler, *COMMON_FLAGS, *arguments)

    def check(self, programs: Sequence[Program], flag_sets: Sequence[str]) -> list[Verdict]:
        (self.directory / "reference.c").write_text(source(programs))
        for role in ("RECORDER", "REPLAYER"):
            compiled = self.compile(f"-D{role}", "-c", "reference.c", "-o", f"{role}.o")
            if compiled.returncode:
                raise RuntimeError(f"the generator wrote invalid C:\n{compiled.stderr}")
        return [verdict for flags in flag_sets for verdict in self.check_subjects(programs, flags)]

    def check_subjects(self, programs: Sequence[Program], flags: str) -> list[Verdict]:
        """A file that does not compile is halved until the programs at fault are alone."""
        (self.directory / "subject.c").write_text(source(programs))
        options = ("-DSUBJECT", f"-fplugin={self.plugin}", "-fchecking=2", *flags.split())
        compiled = self.compile(*options, "subject.c", "RECORDER.o", "REPLAYER.o", "harness.o", "-lm", "-o", "subject")
        if compiled.returncode == 0:
            return self.run_subjects(len(programs), flags)
        if len(programs) == 1:
            return [Verdict(programs[0].seed, flags, *explain(compiled.stderr))]
        half = len(programs) // 2
        return self.check_subjects(programs[:half], flags) + self.check_subjects(programs[half:], flags)

    def run_subjects(self, count: int, flags: str) -> list[Verdict]:
        ran = self.execute("./subject")
        lines = [line.split(" ", 2) for line in ran.stdout.splitlines()]
        if len(lines) != count:
            raise RuntimeError(f"the harness reported on {len(lines)} of {count} programs:\n{ran.stderr}")
        return [Verdict(int(seed), flags, status, detail) for seed, status, detail in lines]
