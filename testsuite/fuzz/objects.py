"""Refcounted objects that are made, shared and released across branches and loops."""

from dataclasses import dataclass

from expressions import condition, operand, place
from memory import initialize, use
from scope import Array, Scope
from tree import Statement


@dataclass(frozen=True)
class Methods:
    make: str
    retain: str
    release: str


def define_methods(scope: Scope) -> Methods:
    """A release spoils the values first, so a reverse sweep that read them late would be wrong."""
    methods = Methods(*(scope.fresh_global(name) for name in ("make", "retain", "release")))
    size = scope.unit.size
    scope.define(
        f"__attribute__((returns_owned, consumes(1))) struct tensor *{methods.make}(struct tensor *parent)",
        "struct tensor *made = malloc(sizeof *made);",
        f"*made = (struct tensor){{1, parent, malloc({size} * sizeof(double))}};",
        "return made;",
    )
    scope.define(
        f"__attribute__((retains(1))) struct tensor *{methods.retain}(struct tensor *held)",
        "held->references++;",
        "return held;",
    )
    scope.define(
        f"__attribute__((releases(1))) void {methods.release}(struct tensor *held)",
        "if (!held || --held->references) return;",
        f"{methods.release}(held->parent);",
        f"held->values[0] = held->values[{size - 1}] = 77;",
        "free(held->values);",
        "free(held);",
    )
    return methods


def construct(scope: Scope, methods: Methods, name: str, parent: str = "NULL") -> str:
    return f"{name} = {methods.make}({parent}); {initialize(scope, f'{name}->values')}"


def shared_vectors(scope: Scope) -> Statement | None:
    """A variable that holds a new object, a retained one or a borrowed one, as a branch has it."""
    if not scope.can_repeat(3 * scope.unit.size):
        return None
    methods = define_methods(scope)
    kept, chosen, owner, step = (scope.fresh(name) for name in ("kept", "chosen", "owner", "t"))
    inner = scope.in_loop(3).with_counter(step).without_jumps("break", "continue")
    replace = f"{methods.release}({kept}); {kept} = {methods.retain}({chosen});"
    body = (
        f"struct tensor *{chosen} = {kept}, *{owner} = NULL;",
        f"if ({condition(inner)}) {{ {construct(inner, methods, owner)} {chosen} = {owner}; }}",
        f"else if ({condition(inner)}) {owner} = {methods.retain}({kept});",
        use(inner, Array(f"{chosen}->values"), Array(f"{kept}->values")),
        f"if ({owner} && {condition(inner)}) {{ {replace} }}",
        f"{methods.release}({owner});",
    )
    loop = Statement(f"for (int {step} = 0; {step} < m % 4; {step}++) {{", *body, "}")
    finish = f"{place(scope)} = 0.5 * {kept}->values[1] * {operand(scope)}; {methods.release}({kept});"
    return Statement("{", f"struct tensor *{construct(scope, methods, kept)}", [loop], finish, "}")


def expression_graph(scope: Scope) -> Statement | None:
    """Each object owns the one that it was computed from, and the last release frees the whole chain."""
    size = scope.unit.size
    if not scope.can_repeat(4 * size):
        return None
    methods, last, step = define_methods(scope), scope.fresh("last"), scope.fresh("t")
    grow = (
        f"for (int {step} = 0; {step} < m % 4; {step}++) {{",
        f"{last} = {methods.make}({last});",
        f"for (int e = 0; e < {size}; e++)",
        f"  {last}->values[e] = sin({last}->parent->values[(e + 1) % {size}]) * {operand(scope)};",
        "}",
    )
    oldest = f"({last}->parent ? {last}->parent : {last})->values"
    finish = f"{place(scope)} = 0.5 * {last}->values[0] * {oldest}[2]; {methods.release}({last});"
    start = f"struct tensor *{construct(scope, methods, last)}"
    return Statement("{", start, *grow, use(scope, Array(f"{last}->values")), finish, "}")
