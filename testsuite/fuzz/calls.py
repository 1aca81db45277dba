"""Helper functions, and direct, indirect and recursive calls of them."""

from dataclasses import replace

from expressions import condition, operand, place, value
from scope import Array, Scope
from tree import Statement

PLAIN = "(real a, real *b, const real *x, real *y, int n, int m, int depth)"
RECURSIVE_CALLS = 7  # two calls in each body, two levels deep


def callee_scope(caller: Scope, scalars: tuple[str, ...], arrays: tuple[Array, ...]) -> Scope:
    return Scope(caller.unit, scalars, caller.unit.statics + arrays, repeats=caller.repeats, depth=caller.depth)


def define(scope: Scope, signature: str, body: list[Statement]) -> None:
    attribute = scope.pick(("", "__attribute__((noinline)) "))
    scope.unit.declarations.append(f"{attribute}static {signature};")
    finish = f"return {scope.result.format(value(scope))};"
    scope.unit.helpers.append(Statement(f"static {signature} {{", body, finish, "}"))


def plain_scope(caller: Scope) -> Scope:
    return callee_scope(caller, ("a", "(*b)"), (Array("x", is_writable=False), Array("y")))


def plain_helper(caller: Scope) -> str:
    name, scope = caller.fresh_global("helper"), plain_scope(caller)
    define(scope, f"real {name}{PLAIN}", scope.block())
    return name


def plain_call(scope: Scope, callee: str, depth: str = "0") -> Statement:
    arguments = f"{value(scope, 1)}, &{place(scope)}, {scope.pick(scope.arrays).name}, {scope.writable().name}"
    call = f"{callee}({arguments}, {scope.pick(('n', 'n', 'n / 2'))}, m, {depth})"
    if scope.chance(0.2):
        return Statement(f"{call};")
    keep = f"{place(scope)} = 0.5 * ({value(scope.with_scalars('got'), 1)} + got);"
    return Statement("{", f"real got = {call};", keep, "}")


def direct(scope: Scope) -> Statement:
    name = plain_helper(replace(scope, repeats=scope.repeats * 2))
    again = [plain_call(scope, name)] if scope.chance(0.5) else []
    return Statement([plain_call(scope, name), *scope.block(0, 1), *again])


def indirect(scope: Scope) -> Statement:
    return plain_call(scope, f"({condition(scope)} ? {plain_helper(scope)} : {plain_helper(scope)})")


def recursive(caller: Scope) -> Statement | None:
    if not caller.can_repeat(RECURSIVE_CALLS):
        return None
    names = [caller.fresh_global("recursive") for _ in range(caller.between(1, 2))]
    for name, other in zip(names, reversed(names)):
        scope = replace(plain_scope(caller), repeats=caller.repeats * RECURSIVE_CALLS).with_counter("depth")
        body = scope.block(0, 2)
        for callee in (other, name)[: scope.between(1, 2)]:
            body += [Statement("if (depth > 0) {", [plain_call(scope, callee, "depth - 1")], "}"), *scope.block(0, 1)]
        define(scope, f"real {name}{PLAIN}", body)
    return plain_call(caller, names[0], caller.pick(("2", "m % 3")))


def with_structs(caller: Scope) -> Statement:
    name, by_pointer = caller.fresh_global("helper"), caller.chance(0.5)
    member = "v->" if by_pointer else "v."
    scope = callee_scope(caller, ("p.head", "p.tail[0]", "p.tail[1]", f"{member}scale"), (Array(f"{member}data"),))
    scope = replace(scope, result="(p.head = {}, p)")
    define(scope, f"struct pair {name}(struct pair p, struct view {'*' * by_pointer}v, int n, int m)", scope.block())
    return Statement(
        "{",
        f"struct pair given = {{{operand(caller)}, m, {{{operand(caller)}, {operand(caller)}}}}};",
        f"struct view seen = {{{caller.writable().name}, {operand(caller)}}};",
        f"given = {name}(given, {'&' * by_pointer}seen, n, m);",
        f"{place(caller)} = 0.5 * given.head + 0.5 * given.tail[m % 2] * seen.scale;",
        "}",
    )


def allocator(caller: Scope) -> Statement | None:
    """A block that one function allocates and another frees."""
    size = caller.unit.size
    if not caller.can_repeat(size):
        return None
    name, block = caller.fresh_global("make"), caller.fresh("h")
    scope = replace(callee_scope(caller, ("a",), (Array("x", is_writable=False), Array("made"))), result="made")
    signature = f"static real *{name}(real a, const real *x, int n, int m)"
    start = (f"real *made = malloc({size} * sizeof(real));", f"for (int e = 0; e < {size}; e++) made[e] = a * x[e];")
    caller.unit.declarations.append(f"{caller.pick(('', '__attribute__((noinline)) '))}{signature};")
    caller.unit.helpers.append(Statement(f"{signature} {{", *start, scope.block(0, 2), "return made;", "}"))
    call = f"real *{block} = {name}({operand(caller)}, {caller.readable().name}, n, m);"
    return Statement("{", call, caller.with_arrays(Array(block)).block(2, 3), f"free({block});", "}")
