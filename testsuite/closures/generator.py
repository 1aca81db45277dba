"""A whole program from a seed. Each uses a random few of the kinds of statement, so that one escape does not hide all
that the specializer could have known."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import containers
import functions
import holders
import uses
from tree import Statement, render
from world import BARE, COUNTED, PAIR, Production, Scope, Unit

PROGRAMS_PER_FILE = 10

# The first is also what a block falls back on.
ALWAYS: tuple[Production, ...] = (
    *[uses.call] * 3,
    *[functions.call_callee] * 2,
    *[functions.nested_functions] * 2,
    functions.pair_with_context,
    functions.counted_closure,
    uses.labelled,
    *[uses.leave] * 2,
)

SOMETIMES: tuple[Production, ...] = (
    functions.plain_function,
    holders.variable,
    *[holders.array] * 2,
    holders.heap_record,
    *[holders.generations] * 2,
    holders.constant_table,
    *[containers.container] * 2,
    *[holders.alias] * 2,
    *[holders.retarget] * 5,
    holders.escape,
    uses.call_recursively,
    *[uses.call_outside] * 2,
    uses.observe,
    uses.mutate,
    uses.branch,
    uses.loop,
)

FORMS = ([BARE], [BARE], [PAIR], [BARE, PAIR], [BARE, COUNTED], [BARE, PAIR, COUNTED])


@dataclass(frozen=True)
class Program:
    seed: int
    code: Statement


def is_tame(seed: int) -> bool:
    """The same for all the programs of a file, which share a stack."""
    return seed // PROGRAMS_PER_FILE % 3 == 1


def generate(seed: int) -> Program:
    random, tame = Random(seed), is_tame(seed)
    unit = Unit(
        seed,
        random,
        tame,
        forms=random.choice(FORMS),
        has_null=random.random() < 0.25,
        exits="" if tame else random.choice(["", "", "", "goto", "longjmp"]),
        productions=[*ALWAYS, *(production for production in SOMETIMES if random.random() < 0.45)],
        closures_left=3 if tame else random.choice([3, 5, 10]),
        statements_left=random.choice([6, 12, 24]),
    )
    for form in [form for form in unit.forms if form != COUNTED] * 2:
        functions.add_plain_function(unit, form, 0)
    body = functions.closure_body(Scope(unit), "x", 4)
    # Only a jump may skip a release.
    check = "" if unit.exits else "if (live_objects) abort();"
    main = Statement(f"static Word program{seed}(Word x) {{", *body[:-1], check, body[-1], "}")
    return Program(seed, Statement(unit.declarations, unit.definitions, *main.parts))


def source(programs: Sequence[Program]) -> str:
    entries = "".join(f"{{{program.seed}, program{program.seed}}}, " for program in programs)
    texts = [render([program.code]) for program in programs]
    return "\n".join(['#include "prelude.h"\n', *texts, f"const Program programs[] = {{{entries}{{0}}}};\n"])
