"""Closures in lists, growing vectors and flexible arrays, and behind `void *`. These may keep their trampolines."""

from collections.abc import Callable

from holders import allocate, any_type, declare
from tree import Statement
from world import INDEX, Scope

COUNT = 3

# Given a name, a type and a value that depends on `i`: the lines that fill it, an element, and those that free it.
Container = Callable[[Scope, str, str, str], tuple[list[str], str, list[str]]]

EACH = f"for (int i = 0; i < {COUNT}; i++)"


def linked_list(scope: Scope, name: str, type: str, value: str) -> tuple[list[str], str, list[str]]:
    node = scope.unit.name("Node")
    scope.unit.declarations.append(Statement(f"typedef struct {node} {{ struct {node} *next; {type} it; }} {node};"))
    made = [f"{node} *made = {allocate(scope.unit, 'sizeof *made')};", f"*made = ({node}){{next, it}};", "return made;"]
    push = scope.unit.helper(f"{node} *push$({node} *next, {type} it)", *made)
    skip = scope.unit.helper(f"{node} *skip$({node} *at, Word count)", "while (count--) at = at->next;", "return at;")
    setup = [f"{node} *{name} = 0;", f"{EACH} {name} = {push}({name}, {value});"]
    return setup, f"{skip}({name}, {INDEX} % {COUNT})->it", [f"{EACH} free({skip}({name}, {COUNT - 1} - i));"]


def vector(scope: Scope, name: str, type: str, value: str) -> tuple[list[str], str, list[str]]:
    grow = [f"{type} *grown = realloc({name}, (i + 1) * sizeof *grown);", f"grown[i] = {value};", f"{name} = grown;"]
    return [f"{type} *{name} = 0;", f"{EACH} {{", *grow, "}"], f"{name}[{INDEX} % {COUNT}]", [f"free({name});"]


def flexible_array(scope: Scope, name: str, type: str, value: str) -> tuple[list[str], str, list[str]]:
    block = allocate(scope.unit, f"sizeof *{name} + {COUNT} * sizeof({type})")
    setup = [f"struct {{ int count; {type} all[]; }} *{name} = {block};", f"{EACH} {name}->all[i] = {value};"]
    return setup, f"{name}->all[{INDEX} % {COUNT}]", [f"free({name});"]


def untyped(scope: Scope, name: str, type: str, value: str) -> tuple[list[str], str, list[str]]:
    holder = f"struct {{ void *all[{COUNT}]; {scope.unit.pick(['Bare', 'long'])} after; }} {name} = {{0}};"
    setup = [holder, f"{type} {name}_all[{COUNT}];", f"{EACH} *({type} *)({name}.all[i] = &{name}_all[i]) = {value};"]
    return setup, f"(*({type} *){name}.all[{INDEX} % {COUNT}])", []


def span(scope: Scope, name: str, type: str, value: str) -> tuple[list[str], str, list[str]]:
    """Its elements are found by differences of pointers."""
    setup = [f"{type} {name}[{COUNT}], *{name}_end = {name};", f"{EACH} *{name}_end++ = {value};"]
    return setup, f"{name}_end[-1 - (long)({INDEX} % ({name}_end - {name}))]", []


def container(scope: Scope) -> Statement | None:
    unit, inner = scope.unit, scope.inner()
    if unit.is_tame:
        return None
    kinds: list[Container] = [linked_list, vector, flexible_array, untyped, span]
    type = any_type(scope)
    value = f"i % 2 ? {scope.any_value(type)} : {scope.any_value(type)}"
    setup, element, cleanup = unit.pick(kinds)(scope, unit.name("container"), type, value)
    return declare(inner, setup, [inner.local(element, type)], *cleanup)
