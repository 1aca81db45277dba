"""A whole program from a seed.

Each program uses a random few of the kinds of statement. A mix of all of them would seldom leave a loop regular
enough for the optimizations to apply."""

from dataclasses import dataclass
from random import Random

import arithmetic
import calls
import control
import loops
import memory
from expressions import value
from scope import Array, Production, Scope, Unit
from tree import Block, Statement, render

KERNELS: tuple[Production, ...] = (
    loops.counted,
    loops.stencil,
    loops.elementwise,
    loops.reduction,
    loops.nest,
    loops.dense_nest,
    loops.dense_nest,
    loops.dense_nest,
    loops.minimum,
    loops.time_loop,
    loops.double_buffer,
    memory.stack_array,
    memory.heap_array,
)

OTHERS: tuple[Production, ...] = (
    control.local,
    control.branch,
    control.computed_index,
    control.switch,
    control.forward_goto,
    control.state_machine,
    control.goto_into_loop,
    loops.while_loop,
    loops.pointer_walk,
    loops.compaction,
    arithmetic.wrapping_loop,
    arithmetic.induction,
    arithmetic.long_doubles,
    arithmetic.complex_numbers,
    memory.rows,
    memory.sort,
    memory.linked_list,
    memory.alias,
    memory.scalar_pointer,
    memory.structs,
    memory.view,
    memory.tagged_union,
    calls.direct,
    calls.indirect,
    calls.recursive,
    calls.with_structs,
    calls.allocator,
)

SIMPLE: tuple[Production, ...] = (control.exchange, control.output, control.jump, memory.block_operation)

# The last is for loops that are cut into strips.
SIZES = (8, 9, 12, 17, 20, 24, 33, 40, 600)
LARGEST_SQUARE = 40

# Some passes treat long functions differently.
SEEDS_PER_LONG_PROGRAM = 50
LONG_PROGRAM_STATEMENTS = 80

PARAMETERS = "real a, real b, const real *{0}x, real *{0}y, real *{0}z, struct view *s, const real *k, int n, int m"


@dataclass
class Program:
    seed: int
    size: int
    may_overlap: bool
    code: Block

    def text(self) -> str:
        return render(self.code) + f"PROGRAM({self.seed}, {self.size}, {int(self.may_overlap)})\n"


def make_unit(seed: int) -> Unit:
    random = Random(seed)
    unit = Unit(seed, random, size=random.choice(SIZES), budget=random.randint(2, 9))
    is_regular = random.random() < 0.5
    unit.compound += random.sample(KERNELS, random.randint(2, 5) if is_regular else random.randint(0, 2))
    unit.compound += random.sample(OTHERS, random.randint(0, 1) if is_regular else random.randint(2, 5))
    unit.simple += [control.assignment] * 4 + random.sample(SIMPLE, random.randint(0, 1 if is_regular else 3))
    unit.irregularity = random.choice((0, 0.1) if is_regular else (0.1, 0.4))
    unit.nonlinearity = random.choice((0, 0.15, 0.4))
    return unit


def add_static(scope: Scope) -> tuple[Scope, str]:
    """The function initializes it, so that calls do not depend on each other."""
    array = Array(scope.fresh_global("g"))
    scope.unit.declarations.append(f"static real {array.name}[{scope.unit.size}];")
    scope.unit.statics = (array,)
    return scope.with_arrays(array), memory.initialize(scope, array.name)


def lengthen(scope: Scope, body: Statement) -> Statement:
    """Adds a loop with a long body that is mostly straight."""
    inner, statements = scope.in_loop(4).with_counter("pass"), []
    for _ in range(LONG_PROGRAM_STATEMENTS):
        scope.unit.budget = int(scope.chance(0.1))
        statements += inner.block(1, 1)
    return Statement([body], f"for (int pass = 0; pass < {scope.pick(('m', '1'))}; pass++) {{", statements, "}")


def generate(seed: int) -> Program:
    unit = make_unit(seed)
    is_square = unit.size <= LARGEST_SQUARE
    scope = Scope(unit, ("a", "b"), (Array("x", is_writable=False, is_square=is_square),))
    if scope.chance(0.3):
        scope = scope.with_arrays(Array("k", is_writable=False, is_square=is_square))
    if scope.chance(0.25):
        scope = scope.with_arrays(Array("s->data", is_square=is_square)).with_scalars("s->scale")
    if scope.chance(0.7):
        scope = scope.with_arrays(Array("z", is_square=is_square))
    scope = scope.with_arrays(Array("y"))
    start = ""
    if scope.chance(0.15):
        scope, start = add_static(scope)
    body = (loops.time_loop(scope) if scope.chance(0.35) else None) or Statement(scope.block(2, 4))
    if seed % SEEDS_PER_LONG_PROGRAM == SEEDS_PER_LONG_PROGRAM - 1:
        body = lengthen(scope, body)
    may_overlap = scope.chance(0.85)
    signature = f"DIFFERENTIABLE real NAME({seed})({PARAMETERS.format('' if may_overlap else 'restrict ')}) {{"
    function = Statement(signature, start, [body], f"return {value(scope)};", "}")
    return Program(seed, unit.size, may_overlap, [Statement(*unit.declarations), *unit.helpers, function])
