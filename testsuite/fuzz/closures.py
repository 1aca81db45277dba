"""Callbacks that capture active values: nested functions, and functions with a context in a struct or on the heap."""

from dataclasses import replace

from calls import callee_scope
from expressions import condition, operand, place, value
from scope import Array, Scope
from tree import Statement

CALLS = 7  # the most that a driver makes of its callback

# The bodies of functions that call `CALL(t)`. `SELF` is the function, and `PASS` hands the callback on.
DRIVERS = (
    ("double total = 0;", "for (int e = 0; e < m; e++) total += 0.25 * CALL(0.25 * e * t);", "return total;"),
    ("return m > 1 ? CALL(0.5 * CALL(t)) : t;",),
    ("if (m < 1 || m > 2) return CALL(t);", "double left = SELF(PASS, 0.5 * t, m - 1);", "return 0.5 * (left + CALL(t));"),
)


def driver(scope: Scope, parameter: str, call: str) -> str:
    """A function of the callback `g`, which may reach the callback's caller through a second one."""
    name = scope.fresh_global("drive")
    body = (line.replace("CALL(", call).replace("SELF", name).replace("PASS", "g") for line in scope.pick(DRIVERS))
    scope.define(f"double {name}({parameter}, double t, int m)", *body)
    if scope.chance(0.6):
        return name
    outer = scope.fresh_global("relay")
    scope.define(f"double {outer}({parameter}, double t, int m)", f"return 0.5 * {name}(g, t, m) + 0.25 * t;")
    return outer


def keep_result(scope: Scope, call: str) -> Statement:
    return Statement("{", f"double got = {call};", f"{place(scope)} = got;", "}")


def nested_function(outer: Scope, name: str) -> Statement:
    argument = outer.fresh("t")
    scope = replace(outer, jumps=(), result="{}", repeats=outer.repeats * CALLS).with_scalars(argument)
    return Statement(f"double {name}(double {argument}) {{", scope.block(0, 2), f"return {value(scope)};", "}")


def nested(scope: Scope) -> Statement | None:
    """One or two nested functions, which may be chosen among, or beside a function of the math library."""
    if not scope.can_repeat(CALLS):
        return None
    names = [scope.fresh("inner") for _ in range(scope.between(1, 2))]
    drive = driver(scope, "double (*g)(double)", "g(")

    def use() -> Statement:
        other = scope.pick((*names, "sin", "square"))
        callback = f"{condition(scope)} ? {names[0]} : {other}" if scope.chance(0.4) else scope.pick(names)
        return keep_result(scope, f"{drive}({callback}, {operand(scope)}, m)")

    definitions = (part for name in names for part in nested_function(scope, name).parts)
    return Statement("{", *definitions, [use(), *scope.block(0, 1), *([use()] if scope.chance(0.5) else [])], "}")


def in_struct(caller: Scope) -> Statement | None:
    """A struct of a function and its captures, on the stack or from a constructor."""
    if not caller.can_repeat(CALLS):
        return None
    kind, made = f"struct {caller.fresh_global('closure')}", caller.fresh("closure")
    pointer = f"double (*call)({kind} *, double)"
    caller.unit.declarations.append(f"{kind} {{ {pointer}; double scale, *data; int n, m; }};")

    def target() -> str:
        name = caller.fresh_global("target")
        scope = callee_scope(caller, ("t", "self->scale"), (Array("self->data"),))
        scope = replace(scope, repeats=caller.repeats * CALLS)
        start = "int n = self->n, m = self->m;"
        caller.define(f"double {name}({kind} *self, double t)", start, scope.block(0, 1), f"return {value(scope)};")
        return name

    function = f"{condition(caller)} ? {target()} : {target()}" if caller.chance(0.3) else target()
    fields = f"{function}, {operand(caller)}, {caller.writable().name}, n, m"
    start, end = f"{kind} *{made} = &({kind}){{{fields}}};", ""
    if caller.chance(0.5):
        constructor = caller.fresh_global("make")
        caller.define(
            f"{kind} *{constructor}({pointer}, double scale, double *data, int n, int m)",
            f"{kind} *made = malloc(sizeof *made);",
            f"*made = ({kind}){{call, scale, data, n, m}};",
            "return made;",
        )
        start, end = f"{kind} *{made} = {constructor}({fields});", f"free({made});"
    drive = driver(caller, f"{kind} *g", "g->call(g, ")
    uses = [keep_result(caller, f"{drive}({made}, {operand(caller)}, m)")]
    if caller.chance(0.3):
        uses += [Statement(f"{made}->call = {target()};"), keep_result(caller, f"{drive}({made}, {operand(caller)}, m)")]
    return Statement("{", start, uses, end, "}")
